doctest_flags = []
if not cpp.has_header('doctest/doctest.h')
  doctest_flags = subproject('doctest').get_variable('include_flags')
endif
# The short forms of the assertions compile several times faster.
test_flags = doctest_flags + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS']
under_tsan = get_option('b_sanitize') == 'thread'
if under_tsan
  test_flags += cpp.get_supported_arguments('-Wno-tsan')  # the tests of fences know of it
endif
slow_tests = get_option('slow_tests')
test_env = {'PYTHONPATH': root, 'PYTHONDONTWRITEBYTECODE': '1'}
# A test of a failed allocation needs one that returns.
foreach sanitizer : ['ASAN', 'TSAN']
  test_env += {sanitizer + '_OPTIONS': 'allocator_may_return_null=1'}
endforeach
if get_option('require_gpu')
  test_env += {'ATOMSPAN_REQUIRE_GPU': gpus.keys().length() > 0 ? ' '.join(gpus.keys()) : 'cuda hip'}
endif
sanitized = get_option('b_sanitize') != 'none'
if sanitized and not slow_tests
  test_flags += '-DSLOW_MACHINE'
endif
subdir('executor')
subdir('support')

# Each folder adds its doctest programs here, by name:
#   sources    the same files serve every build
#   for        the builds to make, if not all of host, cuda, hip and the executor's
#   flags      more compiler flags; an option of toolchains/ that is true adds the GPU compiler's own
#   slow       the builds that are skipped without the option slow_tests
#   absent     the builds that cannot be made here, each with its reason
#   wide       it has cases in the suite "16 bytes", which not every machine can run
#   traps      it faults on purpose, so memcheck leaves it out
#   runner     a Python script that is given the program, in place of running it
programs = {}
native_builds = ['host', 'cuda', 'hip']
# The executor's targets differ only in their instructions, so most programs need just the first.
one_target = native_builds + ['gfx90a']
other_targets = ['gfx908', 'gfx942', 'gfx1030', 'gfx1200']
# Each folder adds its Python tests that drive compilers here, as name: [script, arguments...]. One
# that lacks a tool skips.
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
subdir('exact')
subdir('memory')
subdir('interop')
subdir('kernels')
subdir('programs')
subdir('amd')

# No two threads share a cell in the differential tests, and they take a minute under that sanitizer.
filter = under_tsan and not slow_tests ? '--test-case-exclude=*match the model*' : []
light = get_option('optimization') == '0' ? [] : ['optimization=1']

binaries = {}
foreach name, program : programs
  foreach build : program.get('for', native_builds + executor_builds)
    title = name + '-' + build
    flags = test_flags + program.get('flags', [])
    why_not = missing.get(build, [])
    if build in program.get('absent', {})
      why_not = [program['absent'][build]]
    elif build in program.get('slow', []) and not slow_tests and why_not.length() == 0
      why_not = ['slow_tests is off']
    endif
    foreach option : build in gpus ? ['fast_math', 'light_device', 'debug_device', 'separate'] : []
      if program.get(option, false) and option not in gpus[build]
        why_not = ['this compiler has no ' + option]
      elif program.get(option, false)
        flags += gpus[build][option]
      endif
    endforeach

    if why_not.length() > 0
      command = [absent, why_not]
    else
      if build in gpus
        gpu = gpus[build]
        binary = custom_target(
          input: [gpu['compile'].process(program['sources'], extra_args: gpu['light_host'] + flags),
                  machines[build],
                  main.extract_all_objects(recursive: false)],  # nvlink cannot read a thin archive
          output: title,
          command: gpu[program.get('separate', false) ? 'link_separate' : 'link'],
          build_by_default: true,
        )
      else
        on_host = build == 'host'
        binary = executable(title, program['sources'],
          cpp_args: flags + (on_host ? [] : ['-D__@0@__'.format(build)]),
          link_with: [main, machines[on_host ? build : 'executor']],
          dependencies: on_host ? host_program_dep : executor_dep,
          override_options: light,
        )
      endif
      binaries += {title: binary}
      command = [program.get('runner', []), binary, filter]
    endif

    parts = {'': []}
    if program.get('wide', false) and build in native_builds
      parts = {'': ['--test-suite-exclude=16 bytes'], '-16-bytes': ['--test-suite=16 bytes']}
    endif
    suite = build in native_builds ? build : 'executor'
    foreach run, settings : executor_runs.get(build, {'': {}})
      foreach part, choice : parts
        test(name + part + '-' + build + run,
          why_not.length() > 0 or 'runner' in program ? python : launcher,
          args: command + (why_not.length() > 0 ? [] : choice),
          env: test_env + settings,
          suite: program.get('traps', false) ? [suite, 'traps'] : suite,
          timeout: 900,
        )
      endforeach
    endforeach
  endforeach
endforeach

by_torch = 'scatter-numpy-cuda' in binaries
test('scatter-torch-cuda', python,
  args: by_torch ? [files('scatter/differential.py'), '--torch', binaries['scatter-numpy-cuda']]
                 : [absent, 'scatter-numpy-cuda is not built'],
  env: test_env, suite: ['cuda', 'tools'], timeout: 900)

subdir('examples')

subdir('code')
subdir('compile')
subdir('manual')
subdir('adoption')
foreach name, command : script_tests
  left_out = name in slow_scripts and not slow_tests
  test(name, python, args: left_out ? [absent, 'slow_tests is off'] : command,
    env: test_env, suite: 'tools', timeout: 600)
endforeach

add_test_setup('memcheck',
  exe_wrapper: [launcher, 'compute-sanitizer', '--error-exitcode=1', '--require-cuda-init=no'],
  env: {'ATOMSPAN_UNDER_MEMCHECK': '1'},
  exclude_suites: ['host', 'hip', 'executor', 'tools', 'traps'],
)

foreach race : ['relaxed message passing', 'relaxed spin lock']
  test('ThreadSanitizer flags ' + race, python,
    args: under_tsan ? [files('atomic/race.py'), binaries['atomic-host'], race]
                     : [absent, 'another sanitizer or none'],
    env: test_env,
    suite: 'host',
  )
endforeach
