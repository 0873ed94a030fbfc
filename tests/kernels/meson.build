# Each way of building has its own seed. nvcc's device code is at -O3 unless it is given -G.
ways = {
  'kernels': {'seed': 1, 'cases': 240, 'for': one_target, 'slow': ['cuda', 'hip', 'gfx90a']},
  'kernels-debug': {'seed': 2, 'cases': 120, 'for': ['cuda'], 'slow': ['cuda'], 'debug_device': true},
  'kernels-rdc': {'seed': 3, 'cases': 240, 'for': ['cuda'], 'slow': ['cuda'], 'separate': true},
}
foreach name, way : ways
  parts = slow_tests ? 6 : 1
  cases = slow_tests ? way['cases'] : 40
  sources = files('known.cpp')
  foreach part : range(parts)
    # At configuration, since Meson 1.0 gives a generator the wrong path of a built file.
    sources += configure_file(
      input: 'generate.py',
      output: '@0@-@1@.cpp'.format(name, part),
      command: [python, '@INPUT@', way['seed'].to_string(), cases.to_string(), part.to_string(),
                parts.to_string(), 'separate' in way ? '--rdc' : []],
      capture: true,
    )
  endforeach
  programs += {name: way + {'sources': sources, 'wide': true}}
endforeach

foreach name, flags : {'sm_90': ['-arch=sm_90'], 'rdc': ['-arch=sm_75', '-rdc=true']}
  script_tests += {'address-spaces-' + name: [files('address_spaces.py'), compilers['cuda'], flags]}
endforeach
