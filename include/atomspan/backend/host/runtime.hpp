// A host compiler supplies no GPU runtime.
#pragma once

#include <atomspan/detail/gpu_runtime.hpp>
