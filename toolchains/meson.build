# How the project's own programs are built: `host_program_dep` for the CPU, and one entry of `gpus`
# for each GPU compiler. Meson has no HIP language, and in 1.0 its CUDA language misses header
# edits, so both compilers are driven as generators with dependency files.

root = meson.project_source_root()
python = import('python').find_installation()
# An older Meson cannot start a custom target as a test, but can pass one to a program.
launcher = find_program('env')

warnings = ['-Wall', '-Wextra', '-Wconversion', '-Wshadow']
host_program_dep = declare_dependency(
  include_directories: '..',
  compile_args: warnings,
  dependencies: [atomspan_dep, dependency('threads')],
)

gpu_flags = ['-std=c++20', '-O2', '-I' + root / 'include', '-I' + root]
object_flags = ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@']
# The device pass would warn of the NaNs in host code that it only parses.
clang_fast_math = ['-Xarch_device', '-ffast-math', '-Wno-nan-infinity-disabled',
                   '-Wno-unknown-warning-option']
toolchains = {}

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if nvcc.found()
  release = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  usable = release.version_compare('>=12')
  nvcc = find_program(nvcc.full_path(),
    required: get_option('cuda').require(usable, error_message: 'C++20 needs nvcc 12 or later'))
endif
if nvcc.found()
  archs = []
  foreach arch : get_option('nvidia_archs')
    virtual = arch.replace('sm_', 'compute_')
    archs += '-gencode=arch=@0@,code=[@1@,@0@]'.format(virtual, arch)
  endforeach
  toolchains += {'cuda': {
    'compiler': nvcc,
    'archs': archs,
    'flags': ['-x', 'cu', '--extended-lambda', '-Xcompiler=' + ','.join(warnings)],
    'light_device': ['-Xptxas=-O1'],
    'pic': ['-Xcompiler=-fPIC'],
    'link_flags': ['--no-device-link'],
    'werror': ['-Werror=all-warnings', '-Xcompiler=-Werror'],
    'fast_math': ['--use_fast_math'],
    'light_host': ['-Xcompiler=-O0'],
    'debug_device': ['-G'],
    'separate': ['-rdc=true'],
  }}
endif

clang_cuda = get_option('clang_cuda')
if nvcc.found() and clang_cuda.length() > 0
  archs = []
  foreach arch : get_option('nvidia_archs')
    archs += '--cuda-gpu-arch=' + arch
  endforeach
  # nvcc still links, and only it has -G and -rdc.
  toolchains += {'cuda': {
    'compiler': find_program('env'),
    'before': clang_cuda,
    'archs': archs,
    'linker': [nvcc, toolchains['cuda']['archs']],
    'flags': ['-x', 'cuda', '-Wno-unknown-cuda-version', '-fPIC'] + warnings,
    'light_device': [],
    'pic': [],
    'link_flags': ['--no-device-link'],
    'werror': ['-Werror'],
    'fast_math': clang_fast_math,
    'light_host': ['-Xarch_host', '-O0'],
  }}
endif

hipcc = find_program('hipcc', '/opt/rocm/bin/hipcc', required: get_option('hip'))
if hipcc.found()
  archs = []
  foreach arch : get_option('amd_archs')
    archs += '--offload-arch=' + arch
  endforeach
  toolchains += {'hip': {
    'compiler': hipcc,
    'archs': archs,
    'flags': ['-x', 'hip'] + warnings,
    'light_device': ['-O1'],
    'pic': ['-fPIC'],
    'link_flags': [],
    'werror': ['-Werror'],
    'fast_math': clang_fast_math,
    'light_host': [],
    'separate': ['-fgpu-rdc'],
  }}
endif

gpus = {}
foreach name, toolchain : toolchains
  flags = toolchain.get('before', []) + gpu_flags + toolchain['archs'] + toolchain['flags']
  if get_option('werror')
    flags += toolchain['werror']
  endif
  link = [toolchain.get('linker', [toolchain['compiler'], toolchain['archs']]), '@INPUT@',
          atomspan_lib, '-latomic', '-ldl', '-lpthread', '-o', '@OUTPUT@']
  gpus += {name: toolchain + {
    'compile': generator(toolchain['compiler'],
      output: '@BASENAME@.o',
      depfile: '@BASENAME@.d',
      arguments: flags + ['@EXTRA_ARGS@'] + object_flags,
    ),
    'link': link + toolchain['link_flags'],
    'link_separate': link + toolchain.get('separate', []),
  }}
endforeach
