# NDEBUG shows that release builds keep their checks.
programs += {
  'span': {'sources': files('indexing.cpp', 'fault_log.cpp'), 'flags': ['-DNDEBUG']},
  'span-generic': {'sources': files('generic.cpp', 'parts.cpp'), 'flags': ['-DNDEBUG']},
  'span-errors': {'sources': files('errors.cpp'), 'flags': ['-DNDEBUG'], 'for': ['host']},
  'span-numpy': {
    'sources': files('numpy_chains.cpp'),
    'runner': files('numpy_chains.py'),
    'light_device': true,
    'slow': ['cuda', 'hip'],
  },
  'span-fatal': {
    'sources': files('fatal.cpp'),
    'flags': ['-DNDEBUG', '-DATOMSPAN_HIP_PRINT_FAULTS'],
    'runner': files('fatal.py'),
    'traps': true,
  },
}
