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
  'INCLUDEDIR': get_option('includedir'),
}

configure_file(input: 'atomspan.pc.in', output: '@BASENAME@', configuration: paths,
  install_dir: libdir / 'pkgconfig')
foreach name : ['atomspan-config.cmake.in', 'atomspan-config-version.cmake.in']
  configure_file(input: name, output: '@BASENAME@', configuration: paths,
    install_dir: libdir / 'cmake/atomspan')
endforeach
