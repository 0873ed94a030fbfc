doctest_flags = []
if not cpp.has_header('doctest/doctest.h')
  doctest_flags = subproject('doctest').get_variable('include_flags')
endif
# The short forms of the assertions compile several times faster.
test_flags = doctest_flags + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS']
test_env = {'PYTHONPATH': root, 'PYTHONDONTWRITEBYTECODE': '1'}
if get_option('require_gpu')
  test_env += {'ATOMSPAN_REQUIRE_GPU': '1'}
endif

# Each folder adds its doctest programs here, by name:
#   sources    the same files serve every build
#   for        the builds to make, if not all of host, cuda and hip
#   flags      more compiler flags; fast_math adds the GPU compiler's own
#   runner     a Python script that is given the program, in place of running it
programs = {}
subdir('atomic')
subdir('span')
subdir('scatter')
subdir('memory')

every_build = ['host', 'cuda', 'hip']
machine = files('support/machine.cpp')
main = static_library('main', 'support/main.cpp',
  cpp_args: test_flags,
  dependencies: host_program_dep,
  override_options: ['optimization=0'],
)
cpu_machine = static_library('machine', machine, dependencies: host_program_dep)

binaries = {}
foreach name, program : programs
  if 'host' in program.get('for', every_build)
    binaries += {name + '-host': executable(name + '-host', program['sources'],
      cpp_args: test_flags + program.get('flags', []),
      link_with: [main, cpu_machine],
      dependencies: host_program_dep,
      override_options: ['optimization=1'],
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
    if vendor in program.get('for', every_build)
      flags = test_flags + gpu['light_host'] + program.get('flags', [])
      if program.get('fast_math', false)
        flags += gpu['fast_math']
      endif
      binaries += {name + '-' + vendor: custom_target(
        input: [gpu['compile'].process(program['sources'], extra_args: flags), gpu_machine, main],
        output: name + '-' + vendor,
        command: gpu['link'],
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
        args: [program.get('runner', []), binaries[title]],
        env: test_env,
        suite: build,
        timeout: 600,
      )
    elif build == 'cuda' and build in program.get('for', every_build)
      test(title, python, args: ['-c', 'print("skipped: no nvcc"); exit(77)'], suite: build)
    endif
  endforeach
endforeach

if get_option('b_sanitize') == 'thread'
  foreach race : ['relaxed message passing', 'relaxed spin lock']
    test('ThreadSanitizer flags ' + race, binaries['atomic-host'],
      args: ['--no-skip', '--test-case=' + race],
      should_fail: true,
      suite: 'host',
    )
  endforeach
endif
