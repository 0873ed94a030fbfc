foreach arch : ['sm_75', 'sm_80', 'sm_90', 'sm_100']
  script_tests += {'code-' + arch: [files('nvidia.py'), compilers['cuda'], arch]}
endforeach

# Each clang makes its instructions in its own way. scripts/matrix adds clangs and targets.
six = ['gfx908', 'gfx90a', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1200']
clangs = {
  '15': ['gfx908', 'gfx90a', 'gfx1030', 'gfx1100'],
  '18': ['gfx1151', 'gfx1200'],
  '19': six,
  '20': ['gfx908', 'gfx90a', 'gfx1030', 'gfx1100'],
  '21+': six + ['gfx9-4-generic', 'gfx10-3-generic', 'gfx11-generic', 'gfx12-generic'],
}
foreach version, archs : clangs
  names = version == '21+' ? ['clang++-23', 'clang++-22', 'clang++-21'] : ['clang++-' + version]
  foreach arch : archs
    script_tests += {'code-@0@-clang@1@'.format(arch, version): [files('amd.py'), arch, names]}
  endforeach
endforeach

script_tests += {'docs-native-table': [files('document.py'), '--check']}
