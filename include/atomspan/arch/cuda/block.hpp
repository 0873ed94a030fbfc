// CUDA's barrier for part of a block, and the lanes of a warp.
#pragma once

#include <atomspan/arch/cuda/lanes.hpp>
#include <atomspan/arch/cuda/ptx.hpp>
#include <atomspan/arch/gpu/block.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// A barrier for the threads that have not ended. Unlike __syncthreads, it lets a warp's other
/// lanes run to their end first. True only if the whole block is there.
ATOMSPAN_DEVICE bool meet_remaining() {
  unsigned count = 0;
  asm volatile("{.reg .pred p; setp.eq.u32 p, 0, 0; barrier.red.popc.u32 %0, 0, p;}"
               : "=r"(count)
               :
               : "memory");
  return count == block_threads();
}

inline constexpr bool device_memory_is_faster = false;

/// The first thing in a kernel that may be started before the last one ends. It waits for that one
/// and its writes. The next may then start at once, or else when this one's blocks have ended.
ATOMSPAN_DEVICE void follow_last_kernel(bool lets_next_start = true) {
  if constexpr (architecture >= 90) {
    asm volatile("griddepcontrol.wait;" ::: "memory");
    if (lets_next_start) asm volatile("griddepcontrol.launch_dependents;");
  }
}

// Every lane of the warp must make these calls.
ATOMSPAN_DEVICE unsigned warp_lanes() { return 32; }
ATOMSPAN_DEVICE lane_mask lanes_where(bool condition) { return __ballot_sync(~0U, condition); }
ATOMSPAN_DEVICE unsigned from_lane(unsigned value, int lane) {
  return __shfl_sync(~0U, value, lane);
}
ATOMSPAN_DEVICE unsigned from_lane_below(unsigned value, unsigned distance) {
  return __shfl_up_sync(~0U, value, distance);
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
