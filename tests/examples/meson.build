foreach name : example_names
  foreach build : native_builds
    title = name + '-' + build
    if not wanted['examples'] or build in missing
      command = [absent, wanted['examples'] ? missing[build] : 'examples are disabled']
    elif name == 'count_bytes'
      # 4 GiB take minutes under a sanitizer.
      command = [files('count_bytes.py'), examples[title], sanitized ? [] : '--large']
    elif name == 'ranks' and (sanitized or not mpi.found())
      command = [absent, sanitized ? 'sanitizers would report Open MPI itself' : 'no Open MPI']
    elif name in ['ranks', 'particles']
      command = [files(name + '.py'), examples[title]]
    else
      command = []
    endif
    test('example-' + title, command.length() > 0 ? python : launcher,
      args: command.length() > 0 ? command : examples[title],
      env: test_env, suite: build, timeout: 300)
  endforeach
endforeach

foreach name : ['cupy_kernel', 'cupy_exact']
  test('example-' + name, python, args: files('../../examples' / name + '.py'), env: test_env,
    suite: 'cuda', timeout: 300)
endforeach
