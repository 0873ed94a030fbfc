// The threads of a HIP block, and the 32 or 64 lanes of a wavefront.
#pragma once

#include <hip/hip_runtime.h>

#include <atomspan/backend/select.hpp>

namespace atomspan::detail::hip_backend {

ATOMSPAN_DEVICE unsigned block_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
ATOMSPAN_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
ATOMSPAN_DEVICE unsigned block_number() { return blockIdx.x; }
ATOMSPAN_DEVICE void block_barrier() { __syncthreads(); }

inline constexpr bool device_memory_is_faster = true;

// Every lane of the wavefront must make these calls.
using lane_mask = unsigned long long;

ATOMSPAN_DEVICE unsigned warp_lanes() { return static_cast<unsigned>(warpSize); }
ATOMSPAN_DEVICE lane_mask lanes_where(bool condition) { return __ballot(condition); }
ATOMSPAN_DEVICE unsigned from_lane(unsigned value, int lane) { return __shfl(value, lane); }
ATOMSPAN_DEVICE unsigned from_lane_below(unsigned value, unsigned distance) {
  return __shfl_up(value, distance);
}

}  // namespace atomspan::detail::hip_backend
