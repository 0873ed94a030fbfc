project('atomspan', 'cpp',
  version: '.'.join(run_command('sed', '-nE', 's/^#define ATOMSPAN_VERSION_[A-Z]+ ([0-9]+)$/\\1/p',
                                files('include/atomspan/version.hpp'), check: true).stdout().split()),
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
subdir('src')

atomspan_dep = declare_dependency(
  include_directories: 'include',
  link_with: atomspan_lib,
  dependencies: [libatomic, libdl, dependency('threads')],
  # For a compiler that Meson drives as a custom command.
  variables: {'includedir': meson.current_source_dir() / 'include'},
)
meson.override_dependency('atomspan', atomspan_dep)

if not meson.is_subproject()
  subdir('packaging')
endif

wanted = {}
foreach part : ['tests', 'examples', 'benchmarks']
  wanted += {part: get_option(part).disable_auto_if(meson.is_subproject()).allowed()}
endforeach

if wanted['tests'] or wanted['examples'] or wanted['benchmarks']
  subdir('toolchains')
  example_names = ['count_bytes', 'work_queue', 'arg_max', 'particles', 'embedding_gradient',
                   'message_passing', 'ranks']
  mpi = dependency('ompi-c', required: false)
  foreach part : ['examples', 'tests', 'benchmarks']
    if wanted[part]
      subdir(part)
    endif
  endforeach
endif
