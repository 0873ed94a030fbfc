script_tests += {
  'rejections-host': [files('rejections.py'), compilers['host']],
  'rejections-cuda': [files('rejections.py'), compilers['cuda']],
  'rejections-clang': [files('rejections.py'), 'clang++-15'],
  'rejections-16-bytes-cuda': [files('sixteen_bytes.py'), compilers['cuda'], '-x', 'cu', '-arch=sm_80'],
  'rejections-16-bytes-hip': [files('sixteen_bytes.py'), compilers['hip'], '-x', 'hip', '--offload-arch=gfx90a'],
  'headers-host': [files('headers.py'), 'host', compilers['host'], '-fsyntax-only', '-Werror', warnings],
  'layers': [files('layers.py')],
  'old-standard-host': [files('old_standard.py'), compilers['host']],
  'old-standard-cuda': [files('old_standard.py'), compilers['cuda'], '-x', 'cu'],
  'no-exceptions': [files('no_exceptions.py'), compilers['host']],
  'nvrtc': [files('runtime_compilers.py'), 'nvrtc', compilers['cuda']],
  'hiprtc': [files('runtime_compilers.py'), 'hiprtc'],
}
