programs += {'lifetime': {
  'sources': files('reset.cpp', 'capture.cpp', 'no_pools.cpp', 'exact.cpp'),
  'for': ['cuda', 'hip', 'gfx90a'],
  'slow': ['hip'],
}}

script_tests += {
  'plugins-host': [files('plugins.py'), 'host', compilers['host'], atomspan_lib],
  'plugins-cuda': [files('plugins.py'), 'cuda', compilers['cuda'], atomspan_lib],
  'mixed-objects': [files('mixed_objects.py'), compilers['cuda'], atomspan_lib],
  'symbols-cuda': [files('symbols.py'), compilers['cuda'], '-x', 'cu', '-arch=sm_90'],
  'symbols-hip': [files('symbols.py'), compilers['hip'], '-x', 'hip', '--offload-arch=gfx90a'],
  'half-types': [files('half_types.py'), compilers['host'], compilers['cuda']],
}
