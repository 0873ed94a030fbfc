project('doctest', version: '2.4.11', license: 'MIT')

# A flag rather than a dependency object, since nvcc and hipcc need it too.
include_flags = ['-isystem', meson.current_source_dir()]
