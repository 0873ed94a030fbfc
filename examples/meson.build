# Each example is one source file, built for the host and for each GPU.
examples = {}
foreach name : example_names
  source = files(name + '.cpp')
  examples += {name + '-host': executable(name + '-host', source, dependencies: host_program_dep)}
  foreach vendor, gpu : gpus
    examples += {name + '-' + vendor: custom_target(
      input: gpu['compile'].process(source),
      output: name + '-' + vendor,
      command: gpu['link'],
      build_by_default: true,
    )}
  endforeach
endforeach
