foreach arch : ['sm_75', 'sm_80', 'sm_90', 'sm_100']
  script_tests += {'code-' + arch: [files('nvidia.py'), compilers['cuda'], arch]}
endforeach

clangs = {
  '15': ['clang++-15'],
  '19': ['clang++-19'],
  '21+': ['clang++-23', 'clang++-22', 'clang++-21'],
}
foreach version, names : clangs
  foreach arch : ['gfx908', 'gfx90a', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1200']
    if version != '15' or arch not in ['gfx942', 'gfx1200']
      script_tests += {'code-@0@-clang@1@'.format(arch, version): [files('amd.py'), arch, names]}
    endif
  endforeach
endforeach

script_tests += {'docs-native-table': [files('document.py'), '--check']}
