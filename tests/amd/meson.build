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

# Plants faults in a copy of the library, to see that the executor finds them.
mutants = [absent, sanitized ? 'it is built without the sanitizer' : no_executor]
if no_executor == '' and not sanitized
  mutants = [files('mutants.py'), compilers['host'], test_flags, executor_flags, '-D__gfx90a__',
             '--', main, machines['executor'], executor_lib, atomspan_lib, executor_link_flags,
             '-lboost_context', '-ldl', '-pthread']
endif
test('mutants', python, args: mutants, env: test_env, suite: 'executor', timeout: 600)
