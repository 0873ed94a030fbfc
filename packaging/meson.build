install_subdir('../include/atomspan', install_dir: get_option('includedir'))

# Both files find the prefix from where they lie, so it can be moved.
libdir = get_option('libdir')
up = []
foreach part : libdir.split('/')
  up += '..'
endforeach
paths = {
  'VERSION': meson.project_version(),
  'LIBDIR_TO_PREFIX': '/'.join(up),
  'LIBDIR': libdir,
  'INCLUDEDIR': get_option('includedir'),
}

configure_file(input: 'atomspan.pc.in', output: '@BASENAME@', configuration: paths,
  install_dir: libdir / 'pkgconfig')
# Not under libdir: that may be lib64, where Debian's CMake does not look.
for_cmake = 'share/cmake/atomspan'
foreach name : ['atomspan-config.cmake.in', 'atomspan-config-version.cmake.in']
  configure_file(input: name, output: '@BASENAME@', configuration: paths, install_dir: for_cmake)
endforeach
install_data('atomspan-usage.cmake', install_dir: for_cmake)
