behaviour = files('integers.cpp', 'floats.cpp', 'values.cpp', 'contention.cpp', 'ordering.cpp')

programs += {
  'atomic': {'sources': behaviour + files('interface.cpp', 'standard.cpp')},
  'atomic-nvidia': {'sources': files('libcu.cpp', 'cluster.cpp'), 'for': ['cuda'], 'slow': ['cuda']},
  'atomic-fast-math': {
    'sources': files('floats.cpp'),
    'for': ['cuda', 'hip'],
    'fast_math': true,
    'slow': ['cuda', 'hip'],
  },
}

# On the host most operations are loops anyway, so the sanitizers have seen this code.
if get_option('b_sanitize') == 'none'
  programs += {'atomic-no-native': {
    'sources': behaviour,
    'flags': ['-DATOMSPAN_NO_NATIVE'],
    'slow': ['cuda', 'hip'],
  }}
endif
