foreach name : example_names
  foreach build : native_builds
    title = name + '-' + build
    if not wanted['examples'] or build in missing
      command = [absent, wanted['examples'] ? missing[build] : 'examples are disabled']
    elif name == 'count_bytes'
      # 4 GiB take minutes under a sanitizer.
      command = [files('count_bytes.py'), examples[title], sanitized ? [] : '--large']
    else
      command = []
    endif
    test('example-' + title, command.length() > 0 ? python : launcher,
      args: command.length() > 0 ? command : examples[title],
      env: test_env, suite: build, timeout: 300)
  endforeach
endforeach

test('example-cupy', python, args: files('../../examples/cupy_kernel.py'), env: test_env,
  suite: 'cuda', timeout: 300)
