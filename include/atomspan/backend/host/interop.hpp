// A host file of a CUDA program can use libcu++'s types too.
#pragma once

#if __has_include(<cuda/std/mdspan>)
#include <atomspan/backend/cuda/interop.hpp>
#endif
