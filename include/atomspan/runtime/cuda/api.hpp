// The spelling of the CUDA runtime's names.
#pragma once

#include <cuda_runtime.h>

#define ATOMSPAN_GPU(name) cuda##name
#define ATOMSPAN_GPU_PREFIX "cuda"
