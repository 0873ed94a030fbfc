no_wide = {'hip': 'AMD has no 16-byte atomics'}
foreach arch : nvcc.found() ? get_option('nvidia_archs') : []
  if arch.substring(3).strip('af').to_int() < 90 or release.version_compare('<12.4')
    no_wide += {'cuda': '16-byte atomics need CUDA 12.4, and sm_90 or later throughout nvidia_archs'}
  endif
endforeach

rational_scatter = {'sources': files('rational.cpp'), 'runner': files('../exact/rational.py')}
programs += {
  'scatter': {
    'sources': files('errors.cpp', 'accumulator.cpp', 'leaving.cpp'),
    'for': one_target,
  },
  'scatter-plan': {'sources': files('plan.cpp', 'shares.cpp'), 'for': ['host']},
  'scatter-results': {
    'sources': files('results.cpp'),
    'slow': ['cuda', 'hip', 'gfx908', 'gfx942', 'gfx1030'],
  },
  'scatter-exact': {
    'sources': files('exact.cpp'),
    'for': one_target,
    'slow': ['cuda', 'hip'],
  },
  'scatter-exact-fast-math': {
    'sources': files('exact.cpp'),
    'for': ['cuda', 'hip'],
    'fast_math': true,
    'slow': ['cuda', 'hip'],
  },
  'scatter-means': {'sources': files('means.cpp'), 'for': one_target, 'slow': ['cuda', 'hip']},
  'scatter-means-fast-math': {
    'sources': files('means.cpp'),
    'for': ['cuda', 'hip'],
    'fast_math': true,
    'slow': ['cuda', 'hip'],
  },
  'scatter-models': {'sources': files('models.cpp'), 'for': one_target, 'slow': ['cuda']},
  'scatter-many-rows': {'sources': files('many_rows.cpp'), 'for': one_target, 'slow': ['cuda', 'hip']},
  'scatter-numpy': {
    'sources': files('differential.cpp'),
    'for': one_target,
    'runner': files('differential.py'),
    'slow': ['cuda', 'hip'],
  },
  'scatter-rational': rational_scatter + {'for': one_target, 'slow': ['cuda', 'hip']},
  'scatter-separate': rational_scatter + {'for': ['cuda'], 'separate': true},
  'scatter-debug': rational_scatter + {'for': ['cuda'], 'separate': true, 'debug_device': true, 'slow': ['cuda']},
  'scatter-sums': {'sources': files('sums.cpp', 'scratch.cpp'), 'for': one_target},
  'scatter-wide': {
    'sources': files('wide.cpp'),
    'for': native_builds,
    'slow': ['cuda'],
    'absent': no_wide,
  },
}
