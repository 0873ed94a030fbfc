rational = {'sources': files('rational.cpp'), 'runner': files('rational.py')}
programs += {
  'exact': {
    'sources': files('interface.cpp', 'carries.cpp'),
    'for': one_target,
  },
  'exact-rational': rational + {'for': one_target, 'slow': ['cuda', 'hip']},
  'exact-ranges': rational + {
    'flags': ['-DMORE_RANGES'],
    'for': one_target,
    'slow': one_target,
  },
  'exact-debug': rational + {'for': ['cuda'], 'debug_device': true, 'slow': ['cuda']},
  'exact-fast-math': rational + {'for': ['cuda', 'hip'], 'fast_math': true, 'slow': ['cuda', 'hip']},
}
