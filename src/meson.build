# 16-byte atomics on the host are calls into libatomic.
libatomic = cpp.find_library('atomic')
# A fault_log looks for GPU code in the libraries that are loaded.
libdl = cpp.find_library('dl')

# CMakeLists.txt takes every source in this folder.
# Static, so that the linker can give it the GPU runtime of the program that it goes into.
atomspan_lib = static_library('atomspan', 'fault_log.cpp', 'gpu_runtime.cpp', 'kept_pools.cpp',
  'memory.cpp',
  include_directories: '../include',
  pic: true,
  override_options: ['cpp_std=c++20', 'cpp_eh=default'],
  install: not meson.is_subproject(),
)
