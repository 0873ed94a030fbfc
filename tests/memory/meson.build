programs += {
  'memory': {'sources': files('inspect.cpp'), 'for': one_target},
  'memory-files': {'sources': files('files.cpp'), 'for': ['host']},
  'memory-nvidia': {'sources': files('nvidia.cpp'), 'for': ['cuda'], 'slow': ['cuda']},
}
