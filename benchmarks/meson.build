if gpus.keys().length() == 0 and get_option('benchmarks').enabled()
  error('the benchmarks need nvcc or hipcc')
endif

# name: sources. Each program prints Markdown tables and fails if a result is wrong.
benchmarks = {
  'atomics': files('atomics/main.cpp', 'atomics/intrinsics.cpp', 'atomics/emulated.cpp', 'atomics/orders.cpp'),
  'accumulator': files('accumulator.cpp'),
  'combining': files('combining.cpp'),
  'spans': files('spans.cpp'),
}
# These race libcu++ and CUDA's own intrinsics.
nvidia_benchmarks = {
  'applications': files('nvidia/applications.cpp'),
  'cliffs': files('nvidia/cliffs.cpp'),
  'exact': files('nvidia/exact.cpp'),
  'sweep': files('nvidia/sweep.cpp'),
}

on_host = executable('scatter-host', 'scatter/host.cpp', dependencies: host_program_dep)
benchmark('scatter-host', on_host, timeout: 0)

foreach vendor, gpu : gpus
  foreach name, sources : benchmarks + (vendor == 'cuda' ? nvidia_benchmarks : {})
    binary = custom_target(
      input: gpu['compile'].process(sources),
      output: name + '-' + vendor,
      command: gpu['link'],
      build_by_default: true,
    )
    benchmark(name + '-' + vendor, launcher, args: binary, timeout: 0)
  endforeach

  contenders = custom_target(
    input: gpu['compile'].process('scatter/contenders.cpp', 'scatter/exact_sums.cpp', 'scatter/others.cpp', extra_args: gpu['pic']),
    output: 'scatter-@0@.so'.format(vendor),
    command: gpu['link'] + ['-shared'],
    build_by_default: true,
  )
  benchmark('scatter-' + vendor, python, args: ['-B', files('scatter/run.py'), contenders], timeout: 0)
  benchmark('scatter-grid-' + vendor, python, args: ['-B', files('scatter/grid.py'), contenders], timeout: 0)

  models = custom_target(
    input: gpu['compile'].process('scatter/models.cpp', extra_args: gpu['pic']),
    output: 'scatter-models-@0@.so'.format(vendor),
    command: gpu['link'] + ['-shared'],
    build_by_default: true,
  )
  benchmark('scatter-models-' + vendor, python, args: ['-B', files('scatter/models.py'), models], timeout: 0)
endforeach

if 'cuda' in gpus
  benchmark('embedding-cuda', python, args: ['-B', files('scatter/embedding_backward.py')], timeout: 0)
endif

if 'debug_device' in gpus.get('cuda', {})
  cuda = gpus['cuda']
  debug = custom_target(
    input: cuda['compile'].process('debug.cpp', extra_args: cuda['debug_device']),
    output: 'debug-cuda',
    command: cuda['link'],
    build_by_default: true,
  )
  benchmark('debug-cuda', launcher, args: debug, timeout: 0)
  benchmark('compile-time', python, args: [files('compile_time.py'), nvcc.full_path()], timeout: 0)
endif
