// The threads of a block, which CUDA and HIP spell alike.
#pragma once

#include <atomspan/core/config.hpp>
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

ATOMSPAN_DEVICE unsigned block_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
ATOMSPAN_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
ATOMSPAN_DEVICE unsigned block_number() { return blockIdx.x; }
ATOMSPAN_DEVICE void block_barrier() { __syncthreads(); }

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
