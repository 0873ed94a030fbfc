# What only the executor can show.
programs += {
  'amd-memory': {
    'sources': files('memory_kinds.cpp', 'inspect.cpp'),
    'for': executor_builds,
    'slow': ['gfx908', 'gfx942', 'gfx1030'],
  },
  'executor': {'sources': files('executor.cpp'), 'for': ['gfx90a']},
  'executor-rules': {'sources': files('rules.cpp'), 'for': ['gfx90a'], 'runner': files('rules.py')},
}
