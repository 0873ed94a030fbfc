programs += {'interop': {'sources': files('interop.cpp')}}
