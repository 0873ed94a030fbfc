// HIP's barrier for part of a block, and the 32 or 64 lanes of a wavefront.
#pragma once

#include <atomspan/arch/gpu/block.hpp>
#include <atomspan/arch/hip/machine.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// A barrier for the threads that have not ended. True only if the whole block is known to be
/// there, which never is: __syncthreads_count itself relies on every wavefront.
ATOMSPAN_DEVICE bool meet_remaining() {
  __syncthreads();
  return false;
}

/// The lanes that happen to run together where it is made.
class converged_lanes {
 public:
  ATOMSPAN_DEVICE converged_lanes() : mask_(__ballot(1)) {}

  ATOMSPAN_DEVICE unsigned rank() const { return __popcll(mask_ & ((1ULL << __lane_id()) - 1)); }
  ATOMSPAN_DEVICE unsigned size() const { return __popcll(mask_); }

  /// It also shows each lane the others' writes.
  ATOMSPAN_DEVICE bool any(bool condition) const {
    fence<thread_scope::warp>(memory_order::acq_rel);
    return (__ballot(condition) & mask_) != 0;
  }

 private:
  unsigned long long mask_;
};

inline constexpr bool device_memory_is_faster = true;

// Every lane of the wavefront must make these calls.
using lane_mask = unsigned long long;

ATOMSPAN_DEVICE unsigned warp_lanes() { return static_cast<unsigned>(warpSize); }
ATOMSPAN_DEVICE lane_mask lanes_where(bool condition) { return __ballot(condition); }
ATOMSPAN_DEVICE unsigned from_lane(unsigned value, int lane) { return __shfl(value, lane); }
ATOMSPAN_DEVICE unsigned from_lane_below(unsigned value, unsigned distance) {
  return __shfl_up(value, distance);
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
