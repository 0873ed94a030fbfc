programs += {'interop': {'sources': files('interop.cpp')}}
programs += {'name-lookup': {'sources': files('name_lookup.cpp'), 'slow': ['cuda']}}
