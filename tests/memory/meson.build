programs += {'memory': {'sources': files('inspect.cpp')}}
