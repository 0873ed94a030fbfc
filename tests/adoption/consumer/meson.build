project('consumer', 'cpp', default_options: ['cpp_std=gnu++20', 'werror=true'])

atomspan = dependency('atomspan')
if atomspan.type_name() == 'internal'
  assert(subproject('atomspan').get_variable('atomspan_dep').version() == atomspan.version())
endif

if get_option('with_cuda')
  add_languages('cuda', native: false)
  executable('consumer', configure_file(input: 'main.cpp', output: 'main.cu', copy: true),
    cuda_args: ['-std=c++20', '-arch=sm_75'],
    dependencies: atomspan,
  )
else
  executable('consumer', 'main.cpp', dependencies: atomspan)
endif
