behaviour = files('integers.cpp', 'floats.cpp', 'values.cpp', 'contention.cpp', 'ordering.cpp')

programs += {
  'atomic': {'sources': behaviour + files('interface.cpp')},
  'atomic-no-native': {'sources': behaviour, 'flags': ['-DATOMSPAN_NO_NATIVE'], 'for': ['host', 'cuda']},
  'atomic-fast-math': {'sources': files('floats.cpp'), 'fast_math': true, 'for': ['cuda', 'hip']},
  'atomic-nvidia': {'sources': files('libcu.cpp', 'cluster.cpp'), 'for': ['cuda']},
}
