# Each example is one source file, built for the host and for each GPU.
examples = {}
foreach name : example_names
  source = files(name + '.cpp')
  flags = []
  libraries = []
  if name == 'ranks' and not mpi.found()
    continue
  elif name == 'ranks'
    # The GPU compilers are custom commands, which take no dependency.
    flags = ['-DOMPI_SKIP_MPICXX', '-isystem', mpi.get_variable('includedir')]
    libraries = ['-L' + mpi.get_variable('libdir'), '-lmpi']
  endif
  examples += {name + '-host': executable(name + '-host', source,
    cpp_args: flags, link_args: libraries, dependencies: host_program_dep)}
  foreach vendor, gpu : gpus
    examples += {name + '-' + vendor: custom_target(
      input: gpu['compile'].process(source, extra_args: flags),
      output: name + '-' + vendor,
      command: gpu['link'] + libraries,
      build_by_default: true,
    )}
  endforeach
endforeach
