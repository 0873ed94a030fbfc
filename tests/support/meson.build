# What every doctest program links: `main`, and its build's entry of `machines`.
absent = files('absent.py')
machine = files('machine.cpp')
main = static_library('main', 'main.cpp',
  cpp_args: test_flags,
  dependencies: host_program_dep,
  override_options: ['optimization=0'],
)

# Why each build that this configuration lacks is missing, and the vendor whose GPU would run it.
missing = {}
foreach vendor, compiler : {'cuda': 'nvcc 12 or later', 'hip': 'hipcc'}
  if get_option(vendor).disabled()
    missing += {vendor: [vendor + ' is disabled']}
  elif vendor not in gpus
    missing += {vendor: ['no ' + compiler, vendor]}
  endif
endforeach
if cpp.get_id() == 'clang' and cpp.version().version_compare('<19')
  missing += {'gfx1200': ['the library refuses gfx12 under a clang before 19']}
endif
foreach target : no_executor == '' ? [] : executor_builds
  missing += {target: [no_executor]}
endforeach

machines = {'host': static_library('machine', machine, dependencies: host_program_dep)}
foreach vendor, gpu : gpus
  machines += {vendor: custom_target(
    input: gpu['compile'].process(machine),
    output: 'machine-@0@.o'.format(vendor),
    command: ['cp', '@INPUT@', '@OUTPUT@'],
  )}
endforeach
if no_executor == ''
  # It does nothing that depends on the target.
  machines += {'executor': static_library('machine-executor', machine, dependencies: executor_dep)}
endif
