// The kernels are the same for both vendors.
#pragma once

#include <atomspan/detail/scatter/gpu.hpp>
