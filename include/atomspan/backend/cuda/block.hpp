// The threads of a CUDA block, and the lanes of a warp.
#pragma once

#include <atomspan/backend/select.hpp>

namespace atomspan::detail::cuda_backend {

ATOMSPAN_DEVICE unsigned block_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
ATOMSPAN_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
ATOMSPAN_DEVICE unsigned block_number() { return blockIdx.x; }
ATOMSPAN_DEVICE void block_barrier() { __syncthreads(); }

inline constexpr bool device_memory_is_faster = false;

// Every lane of the warp must make these calls.
using lane_mask = unsigned;

ATOMSPAN_DEVICE unsigned warp_lanes() { return 32; }
ATOMSPAN_DEVICE lane_mask lanes_where(bool condition) { return __ballot_sync(~0U, condition); }
ATOMSPAN_DEVICE unsigned from_lane(unsigned value, int lane) {
  return __shfl_sync(~0U, value, lane);
}
ATOMSPAN_DEVICE unsigned from_lane_below(unsigned value, unsigned distance) {
  return __shfl_up_sync(~0U, value, distance);
}

}  // namespace atomspan::detail::cuda_backend
