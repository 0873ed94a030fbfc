foreach title, binary : wanted['examples'] ? examples : {}
  build = title.split('-')[-1]
  if title.startswith('count_bytes')
    # 4 GiB take minutes under a sanitizer.
    large = get_option('b_sanitize') == 'none' ? '--large' : []
    test('example-' + title, python, args: [files('count_bytes.py'), binary, large],
      env: test_env, suite: build, timeout: 300)
  else
    test('example-' + title, launcher, args: binary, env: test_env, suite: build, timeout: 300)
  endif
endforeach

test('example-cupy', python, args: files('../../examples/cupy_kernel.py'), env: test_env,
  suite: 'cuda', timeout: 300)
