behaviour = files('integers.cpp', 'floats.cpp', 'values.cpp', 'contention.cpp', 'ordering.cpp')

programs += {
  'atomic': {
    'sources': behaviour + files('interface.cpp', 'standard.cpp'),
    'wide': true,
    'slow': other_targets,
  },
  'atomic-combining': {
    'sources': files('combining.cpp'),
    'for': ['cuda', 'hip'] + executor_builds,
    'slow': ['hip'] + other_targets,
  },
  'atomic-nvidia': {
    'sources': files('libcu.cpp', 'cluster.cpp', 'host_neighbour.cpp'),
    'for': ['cuda'],
    'wide': true,
    'slow': ['cuda'],
  },
  'atomic-fast-math': {
    'sources': files('floats.cpp'),
    'for': ['cuda', 'hip'],
    'fast_math': true,
    'slow': ['cuda', 'hip'],
  },
  'atomic-no-native': {
    'sources': behaviour,
    'for': native_builds,
    'flags': ['-DATOMSPAN_NO_NATIVE'],
    'wide': true,
    'slow': ['cuda', 'hip'],
    'absent': sanitized ? {'host': 'the sanitizer has seen these loops in atomic-host'} : {},
  },
}
