doctest_flags = []
if not cpp.has_header('doctest/doctest.h')
  doctest_flags = subproject('doctest').get_variable('include_flags')
endif
# The short forms of the assertions compile several times faster.
test_flags = doctest_flags + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS']
if get_option('b_sanitize') == 'thread'
  test_flags += cpp.get_supported_arguments('-Wno-tsan')  # the tests of fences know of it
endif
slow_tests = get_option('slow_tests')
test_env = {'PYTHONPATH': root, 'PYTHONDONTWRITEBYTECODE': '1'}
if get_option('require_gpu')
  test_env += {'ATOMSPAN_REQUIRE_GPU': '1'}
endif

# Each folder adds its doctest programs here, by name:
#   sources    the same files serve every build
#   for        the builds to make, if not all of host, cuda and hip
#   flags      more compiler flags; an option of toolchains/ that is true adds the GPU compiler's own
#   slow       the builds that are skipped without the option slow_tests
#   traps      it faults on purpose, so memcheck leaves it out
#   runner     a Python script that is given the program, in place of running it
programs = {}
# And its Python tests that drive compilers, as name: [script, arguments...]. One that lacks a tool
# skips.
script_tests = {}
slow_scripts = []
compilers = {
  'host': cpp.cmd_array()[-1],
  'cuda': nvcc.found() ? nvcc.full_path() : 'usable-nvcc',
  'hip': hipcc.found() ? hipcc.full_path() : 'usable-hipcc',
}
subdir('atomic')
subdir('span')
subdir('scatter')
subdir('memory')
subdir('interop')
subdir('kernels')
subdir('programs')

skip = ['-c', 'import sys; print("skipped:", sys.argv[1]); sys.exit(77)']
under_tsan = get_option('b_sanitize') == 'thread'
every_build = ['host', 'cuda', 'hip']
machine = files('support/machine.cpp')
main = static_library('main', 'support/main.cpp',
  cpp_args: test_flags,
  dependencies: host_program_dep,
  override_options: ['optimization=0'],
)
cpu_machine = static_library('machine', machine, dependencies: host_program_dep)

# No two threads share a cell in the differential tests, and they take a minute under that sanitizer.
filter = under_tsan and not slow_tests ? '--test-case-exclude=*match the model*' : []

binaries = {}
foreach name, program : programs
  if 'host' in program.get('for', every_build)
    binaries += {name + '-host': executable(name + '-host', program['sources'],
      cpp_args: test_flags + program.get('flags', []),
      link_with: [main, cpu_machine],
      dependencies: host_program_dep,
      override_options: get_option('optimization') == '0' ? [] : ['optimization=1'],
    )}
  endif
endforeach

foreach vendor, gpu : gpus
  gpu_machine = custom_target(
    input: gpu['compile'].process(machine),
    output: 'machine-@0@.o'.format(vendor),
    command: ['cp', '@INPUT@', '@OUTPUT@'],
  )
  foreach name, program : programs
    affordable = slow_tests or vendor not in program.get('slow', [])
    if affordable and vendor in program.get('for', every_build)
      flags = test_flags + gpu['light_host'] + program.get('flags', [])
      foreach option : ['fast_math', 'light_device', 'debug_device', 'separate']
        flags += program.get(option, false) ? gpu[option] : []
      endforeach
      binaries += {name + '-' + vendor: custom_target(
        input: [gpu['compile'].process(program['sources'], extra_args: flags), gpu_machine,
                main.extract_all_objects(recursive: false)],  # nvlink cannot read a thin archive
        output: name + '-' + vendor,
        command: gpu[program.get('separate', false) ? 'link_separate' : 'link'],
        build_by_default: true,
      )}
    endif
  endforeach
endforeach

foreach name, program : programs
  foreach build : every_build
    title = name + '-' + build
    if title in binaries
      test(title, 'runner' in program ? python : launcher,
        args: [program.get('runner', []), binaries[title], filter],
        env: test_env,
        suite: program.get('traps', false) ? [build, 'traps'] : build,
        timeout: 600,
      )
    elif build in program.get('for', every_build) and (build == 'cuda' or build in gpus)
      test(title, python, args: [skip, build in gpus ? 'slow_tests is off' : 'no nvcc'], suite: build)
    endif
  endforeach
endforeach

# The AMD back end's loops, masks and orders, on host threads: clang has its builtins for x86 too.
clang = find_program('clang++-19', 'clang++-15', 'clang++', version: '>=15', required: false)
if clang.found() and get_option('b_sanitize') == 'none'
  on_cpu = generator(clang,
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.d',
    arguments: gpu_flags + test_flags + ['-O0', '-DATOMSPAN_HIP_ON_CPU'] + object_flags,
  )
  binary = custom_target(
    input: [on_cpu.process(programs['atomic']['sources'], machine), main],
    output: 'atomic-amd-on-cpu',
    command: [clang, '@INPUT@', '-pthread', '-o', '@OUTPUT@'],
  )
  test('atomic-amd-on-cpu', launcher, args: binary, suite: 'tools', timeout: 600)
else
  test('atomic-amd-on-cpu', python, args: [skip, 'no clang'], suite: 'tools')
endif

subdir('examples')

subdir('code')
subdir('compile')
subdir('adoption')
foreach name, command : script_tests
  left_out = name in slow_scripts and not slow_tests
  test(name, python, args: left_out ? [skip, 'slow_tests is off'] : command,
    env: test_env, suite: 'tools', timeout: 600)
endforeach

add_test_setup('memcheck',
  exe_wrapper: [launcher, 'compute-sanitizer', '--error-exitcode=1', '--require-cuda-init=no'],
  env: {'ATOMSPAN_UNDER_MEMCHECK': '1'},
  exclude_suites: ['host', 'hip', 'tools', 'traps'],
)

if under_tsan
  foreach race : ['relaxed message passing', 'relaxed spin lock']
    test('ThreadSanitizer flags ' + race, binaries['atomic-host'],
      args: ['--no-skip', '--test-case=' + race],
      should_fail: true,
      suite: 'host',
    )
  endforeach
endif
