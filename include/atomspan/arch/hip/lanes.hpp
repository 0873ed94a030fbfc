// The lanes of a wavefront that run together, in code that may have diverged.
#pragma once

#include <atomspan/arch/hip/machine.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

using lane_mask = unsigned long long;

ATOMSPAN_DEVICE int own_lane() {
  return static_cast<int>(__builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)));
}

ATOMSPAN_DEVICE lane_mask lanes_to_own() { return (lane_mask{2} << own_lane()) - 1; }

ATOMSPAN_DEVICE int count_of(lane_mask lanes) { return __builtin_popcountll(lanes); }
ATOMSPAN_DEVICE int highest_of(lane_mask lanes) {
  return lanes == 0 ? -1 : 63 - __builtin_clzll(lanes);
}

class converged_lanes {
 public:
  ATOMSPAN_DEVICE converged_lanes() {
    // clang 15 would share one vote between the two sides of a branch, but not from behind another.
    unsigned yes = 1;
    asm volatile("" : "+v"(yes));
    if (yes != 0) mask_ = __builtin_amdgcn_uicmp(yes, 0, not_equal);
  }
  ATOMSPAN_DEVICE explicit converged_lanes(decltype(nullptr) /*none*/) {}

  ATOMSPAN_DEVICE lane_mask mask() const { return mask_; }
  ATOMSPAN_DEVICE bool is_whole() const { return mask_ == ~0ULL || mask_ == ~0U; }
  ATOMSPAN_DEVICE lane_mask where(bool condition) const {
    return __builtin_amdgcn_uicmp(condition, 0, not_equal) & mask_;
  }

  /// There is no instruction for it, so it takes a round for each distinct key.
  ATOMSPAN_DEVICE lane_mask matching(unsigned long long key) const {
    const auto low = static_cast<unsigned>(key);
    const auto high = static_cast<unsigned>(key >> 32);
    lane_mask own = 0;
    for (lane_mask left = mask_; left != 0;) {
      const int lane = highest_of(left);
      const bool same = ((read(low, lane) ^ low) | (read(high, lane) ^ high)) == 0;
      const lane_mask found = where(same);
      if (same) own = found;
      left &= ~found;
    }
    return own;
  }

  ATOMSPAN_DEVICE unsigned read(unsigned value, int lane) const {
    return static_cast<unsigned>(__builtin_amdgcn_ds_bpermute(4 * lane, static_cast<int>(value)));
  }
  ATOMSPAN_DEVICE unsigned read_below(unsigned value, int distance, int first, bool& found) const {
    found = own_lane() - distance >= first;
    return read(value, own_lane() - (found ? distance : 0));
  }

  ATOMSPAN_DEVICE void meet() const {
    fence<thread_scope::warp>(memory_order::release);
    __builtin_amdgcn_wave_barrier();
    fence<thread_scope::warp>(memory_order::acquire);
  }

 private:
  static constexpr int not_equal = 33;

  lane_mask mask_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
