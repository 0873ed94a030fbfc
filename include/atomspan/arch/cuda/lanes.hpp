// The lanes of a warp that run together, in code that may have diverged.
#pragma once

#include <atomspan/core/bits.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

using lane_mask = unsigned;

ATOMSPAN_DEVICE int own_lane() {
  int lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

ATOMSPAN_DEVICE lane_mask lanes_to_own() {
  lane_mask lanes = 0;
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(lanes));
  return lanes;
}

ATOMSPAN_DEVICE int count_of(lane_mask lanes) { return __popc(lanes); }
ATOMSPAN_DEVICE int highest_of(lane_mask lanes) {
  int lane = 0;
  asm("bfind.u32 %0, %1;" : "=r"(lane) : "r"(lanes));
  return lane;
}

class converged_lanes {
 public:
  ATOMSPAN_DEVICE converged_lanes() : mask_(__activemask()) {}
  ATOMSPAN_DEVICE explicit converged_lanes(decltype(nullptr) /*none*/) {}

  ATOMSPAN_DEVICE lane_mask mask() const { return mask_; }
  /// Where this is known, ptxas need not check before each call that the lanes agree on the mask.
  ATOMSPAN_DEVICE bool is_whole() const { return mask_ == ~0U; }
  ATOMSPAN_DEVICE lane_mask where(bool condition) const {
    return __ballot_sync(members(), condition);
  }
  ATOMSPAN_DEVICE lane_mask matching(unsigned long long key) const {
    return __match_any_sync(members(), key);
  }
  ATOMSPAN_DEVICE unsigned read(unsigned value, int lane) const {
    return __shfl_sync(members(), value, lane);
  }
  ATOMSPAN_DEVICE unsigned read_below(unsigned value, int distance, int first, bool& found) const {
    unsigned flag = 0;
    asm volatile("{.reg .pred p; shfl.sync.up.b32 %0|p, %2, %3, %4, %5; selp.u32 %1, 1, 0, p;}"
                 : "=r"(value), "=r"(flag)
                 : "r"(value), "r"(distance), "r"(first), "r"(members()));
    found = flag != 0;
    return value;
  }
  ATOMSPAN_DEVICE void meet() const { is_whole() ? __syncwarp(~0U) : __syncwarp(members()); }

 private:
  /// The mask, in a form that ptxas cannot take to be the same in all running lanes. After a loop
  /// that yields, lanes of two groups may run together; it would then let one group's pass a call
  /// on the strength of the other's, and those of it that came later would wait for ever.
  ATOMSPAN_DEVICE lane_mask members() const {
    lane_mask own = 0;
    asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
    return mask_ | own;
  }

  lane_mask mask_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
