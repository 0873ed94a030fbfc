script_tests += {
  'rejections-host': [files('rejections.py'), compilers['host']],
  'rejections-cuda': [files('rejections.py'), compilers['cuda']],
  'rejections-16-bytes-cuda': [files('sixteen_bytes.py'), compilers['cuda'], '-x', 'cu', '-arch=sm_80'],
  'rejections-16-bytes-hip': [files('sixteen_bytes.py'), compilers['hip'], '-x', 'hip', '--offload-arch=gfx90a'],
  'headers-host': [files('headers.py'), 'host', compilers['host'], '-fsyntax-only', '-Werror', warnings],
  'no-exceptions': [files('no_exceptions.py'), compilers['host']],
  'docs-code': [files('docs.py'), compilers['cuda']],
  'nvrtc': [files('runtime_compilers.py'), 'nvrtc', compilers['cuda']],
  'hiprtc': [files('runtime_compilers.py'), 'hiprtc'],
}
