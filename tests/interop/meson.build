programs += {
  'interop': {'sources': files('interop.cpp', 'vectors.cpp'), 'for': native_builds},
  'dlpack': {'sources': files('dlpack.cpp'), 'for': one_target},
  'halves': {'sources': files('halves.cpp'), 'for': native_builds},
  'name-lookup': {'sources': files('name_lookup.cpp'), 'for': native_builds, 'slow': ['cuda']},
}

script_tests += {'hip-cpu': [files('hip_cpu.py'), compilers['host'], atomspan_lib]}
