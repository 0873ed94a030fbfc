doctest_flags = []
if not cpp.has_header('doctest/doctest.h')
  doctest_flags = subproject('doctest').get_variable('include_flags')
endif
# The short forms of the assertions compile several times faster.
test_flags = doctest_flags + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS']
gpu_env = get_option('require_gpu') ? {'ATOMSPAN_REQUIRE_GPU': '1'} : {}

# Each folder adds its doctest programs here, as name: {'sources': files, 'flags': [...]}.
# A program is built for the host and for each GPU; one marked 'fast_math' for the GPUs alone.
programs = {}
subdir('atomic')
subdir('span')

main = files('support/main.cpp')
host_main = static_library('main', main, cpp_args: test_flags, dependencies: host_program_dep)
foreach name, program : programs
  if not program.get('fast_math', false)
    test(name + '-host',
      executable(name + '-host', program['sources'],
        cpp_args: test_flags + program.get('flags', []),
        link_with: host_main,
        dependencies: host_program_dep,
        override_options: ['optimization=1'],
      ),
      suite: 'host',
      timeout: 300,
    )
  endif
endforeach

foreach vendor, gpu : gpus
  gpu_main = custom_target(
    input: gpu['compile'].process(main, extra_args: test_flags),
    output: 'main-@0@.o'.format(vendor),
    command: ['cp', '@INPUT@', '@OUTPUT@'],
  )
  foreach name, program : programs
    flags = test_flags + program.get('flags', [])
    if program.get('fast_math', false)
      flags += gpu['fast_math']
    endif
    binary = custom_target(
      input: [gpu['compile'].process(program['sources'], extra_args: flags), gpu_main],
      output: name + '-' + vendor,
      command: gpu['link'],
      build_by_default: true,
    )
    test(name + '-' + vendor, launcher,
      args: binary,
      env: gpu_env,
      suite: vendor,
      is_parallel: false,
      timeout: 300,
    )
  endforeach
endforeach
