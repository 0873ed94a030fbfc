// The threads and shared memory of a block, which CUDA and HIP spell alike.
#pragma once

#include <atomspan/core/config.hpp>
#if ATOMSPAN_HIP
#include <hip/hip_runtime.h>
#endif

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

ATOMSPAN_DEVICE unsigned block_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
ATOMSPAN_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
ATOMSPAN_DEVICE unsigned block_number() { return blockIdx.x; }
ATOMSPAN_DEVICE unsigned long long grid_blocks() {
  return 1ULL * gridDim.x * gridDim.y * gridDim.z;
}
ATOMSPAN_DEVICE void block_barrier() { __syncthreads(); }

ATOMSPAN_DEVICE void* dynamic_shared_memory() {
  extern __shared__ __attribute__((aligned(16))) unsigned char atomspan_table[];
  return atomspan_table;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
