# CI puts the newest Meson on the PATH as meson-newest, beside the system's.
script_tests += {
  'adopt-installed-host': [files('installed.py'), 'meson', 'host'],
  'adopt-installed-cuda': [files('installed.py'), 'meson', 'cuda', compilers['cuda']],
  'skips': [files('skips.py'), 'meson'],
  'adopt-one-program': [files('one_program.py'), compilers['cuda'], atomspan_lib],
}
routes = {'host': ['git', 'dist'], 'cuda': ['dist', 'git'], 'hip': ['git', 'dist']}
foreach build, pair : routes
  foreach program, route : {'meson': pair[0], 'meson-newest': pair[1]}
    script_tests += {'adopt-@0@-@1@-@2@'.format(program, route, build):
      [files('subproject.py'), program, route, build, compilers[build]]}
  endforeach
endforeach
slow_scripts += ['adopt-installed-cuda', 'adopt-meson-dist-cuda', 'adopt-meson-newest-dist-hip']
foreach vendor : ['cuda', 'hip']
  script_tests += {'rebuild-' + vendor: [files('rebuild.py'), 'meson', vendor, compilers[vendor]]}
endforeach
