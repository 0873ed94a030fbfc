# CI puts the newest Meson and CMake on the PATH as meson-newest and cmake-newest, beside the system's.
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
foreach each : [['cmake', 'subdirectory', 'host'], ['cmake-newest', 'fetch', 'host'],
                ['cmake', 'fetch', 'cuda'], ['cmake-newest', 'subdirectory', 'cuda'],
                ['cmake', 'subdirectory', 'hipcc'], ['cmake-newest', 'fetch', 'hip']]
  script_tests += {'adopt-' + '-'.join(each):
    [files('cmake.py'), each, compilers[each[2] == 'hipcc' ? 'hip' : each[2]]]}
endforeach
foreach tool : ['meson', 'meson-newest', 'cmake']
  script_tests += {'recipe-' + tool: [files('recipe.py'), tool, compilers['cuda']]}
endforeach
slow_scripts += ['adopt-installed-cuda', 'adopt-meson-dist-cuda', 'adopt-meson-newest-dist-hip',
                 'adopt-cmake-subdirectory-hipcc', 'recipe-meson', 'recipe-cmake']
foreach vendor : ['cuda', 'hip']
  script_tests += {'rebuild-' + vendor: [files('rebuild.py'), 'meson', vendor, compilers[vendor]]}
endforeach

# CI puts a Python that has PyTorch on the PATH too.
torch_python = find_program('python-torch', required: false)
foreach name, command : {
  'adopt-arrays-host': [files('arrays.py'), 'host', compilers['host'], atomspan_lib],
  'adopt-arrays-cuda': [files('arrays.py'), 'cuda', compilers['cuda'], atomspan_lib],
  'adopt-pytorch-extension': [files('extension.py')],
}
  test(name, torch_python.found() ? torch_python : python, args: command,
    env: test_env, suite: 'tools', timeout: 600)
endforeach
