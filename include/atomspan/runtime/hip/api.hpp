// The spelling of the HIP runtime's names.
#pragma once

#include <hip/hip_runtime.h>

#define ATOMSPAN_GPU(name) hip##name
#define ATOMSPAN_GPU_PREFIX "hip"
