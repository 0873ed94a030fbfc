# NDEBUG shows that release builds keep their checks.
programs += {
  'span': {'sources': files('indexing.cpp'), 'flags': ['-DNDEBUG'], 'for': native_builds},
  'span-generic': {
    'sources': files('generic.cpp', 'parts.cpp'),
    'flags': ['-DNDEBUG'],
    'for': native_builds,
  },
  'span-errors': {
    'sources': files('errors.cpp', 'neighbours.cpp'),
    'flags': ['-DNDEBUG'],
    'for': ['host'],
  },
  'span-numpy': {
    'sources': files('numpy_chains.cpp'),
    'for': native_builds,
    'runner': files('numpy_chains.py'),
    'light_device': true,
    'slow': ['cuda', 'hip'],
  },
  'fault-log': {'sources': files('fault_log.cpp'), 'flags': ['-DNDEBUG'], 'for': one_target},
  'span-fatal': {
    'sources': files('fatal.cpp'),
    'for': one_target,
    'flags': ['-DNDEBUG', '-DATOMSPAN_HIP_PRINT_FAULTS'],
    'runner': files('fatal.py'),
    'traps': true,
  },
}
