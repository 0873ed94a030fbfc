programs += {
  'scatter': {'sources': files('errors.cpp', 'accumulator.cpp', 'leaving.cpp')},
  'scatter-plan': {'sources': files('plan.cpp'), 'for': ['host']},
  'scatter-results': {'sources': files('results.cpp'), 'slow': ['cuda', 'hip']},
}

wide_builds = ['host', 'cuda']
foreach arch : get_option('nvidia_archs')
  if arch.substring(3).strip('af').to_int() < 90
    wide_builds = ['host']
  endif
endforeach
programs += {'scatter-wide': {'sources': files('wide.cpp'), 'for': wide_builds, 'slow': ['cuda']}}
