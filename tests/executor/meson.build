# The executor runs the AMD back end on the CPU: docs/testing.md describes it. A program is built
# once for each target here, and run with each of that target's settings.
executor_runs = {
  'gfx90a': {'-64': {}, '-32': {'ATOMSPAN_LANES': '32', 'ATOMSPAN_FLUSH': '1'}},
  'gfx908': {'-64': {}},
  'gfx942': {'-64': {'ATOMSPAN_FLUSH': '1'}},
  'gfx1030': {'-32': {'ATOMSPAN_LANES': '32'}},
  'gfx1200': {'-32': {'ATOMSPAN_LANES': '32'}},
}
executor_builds = executor_runs.keys()

fibres = cpp.find_library('boost_context', has_headers: 'boost/context/fiber.hpp', required: false)
no_executor = ''
if not fibres.found()
  no_executor = 'no Boost.Context'
elif host_machine.cpu_family() != 'x86_64'
  no_executor = 'only x86 has the register constraint of the AMD back end'
elif under_tsan
  no_executor = 'ThreadSanitizer cannot follow its fibres'
endif

executor_flags = [
  '-include', meson.current_source_dir() / 'compiler.hpp',
  '-Wno-attributes', '-Wno-unknown-pragmas',
]
executor_link_flags = ['-rdynamic']  # the library looks for ROCr with dlsym
executor_lib = []
if no_executor == ''
  executor_lib = static_library('executor',
    'block.cpp', 'device_calls.cpp', 'grid.cpp', 'memory.cpp', 'memory_calls.cpp', 'settings.cpp',
    'shared_memory.cpp', 'stream_calls.cpp', 'wavefront.cpp',
    # The sanitizers are for the kernels, and would misread a change of stack.
    cpp_args: '-fno-sanitize=all',
    dependencies: host_program_dep,
    override_options: ['optimization=2'],
  )
  executor_dep = declare_dependency(
    compile_args: executor_flags,
    include_directories: 'include',  # it must come before the library's own
    link_args: executor_link_flags,
    link_with: executor_lib,
    dependencies: [host_program_dep, fibres],
  )
endif
