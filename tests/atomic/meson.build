programs += {'smoke': {'sources': files('smoke.cpp')}}
