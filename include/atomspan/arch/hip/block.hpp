// HIP's barrier for part of a block, and the 32 or 64 lanes of a wavefront.
#pragma once

#include <atomspan/arch/gpu/block.hpp>
#include <atomspan/arch/hip/lanes.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// A barrier for the threads that have not ended. True only if the whole block is known to be
/// there, which never is: __syncthreads_count itself relies on every wavefront.
ATOMSPAN_DEVICE bool meet_remaining() {
  __syncthreads();
  return false;
}

inline constexpr bool device_memory_is_faster = true;

ATOMSPAN_DEVICE void follow_last_kernel(bool /*lets_next_start*/ = true) {}

// Every lane of the wavefront must make these calls.
ATOMSPAN_DEVICE unsigned warp_lanes() { return static_cast<unsigned>(warpSize); }
ATOMSPAN_DEVICE lane_mask lanes_where(bool condition) { return __ballot(condition); }
ATOMSPAN_DEVICE unsigned from_lane(unsigned value, int lane) { return __shfl(value, lane); }
ATOMSPAN_DEVICE unsigned from_lane_below(unsigned value, unsigned distance) {
  return __shfl_up(value, distance);
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
