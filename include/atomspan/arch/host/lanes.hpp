// On the host, a warp is one thread.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE::detail::host_backend {

using lane_mask = unsigned;

inline int own_lane() { return 0; }
inline lane_mask lanes_to_own() { return 1; }
inline int count_of(lane_mask lanes) { return static_cast<int>(lanes); }
inline int highest_of(lane_mask lanes) { return count_of(lanes) - 1; }

class converged_lanes {
 public:
  converged_lanes() = default;
  explicit converged_lanes(decltype(nullptr) /*none*/) : mask_(0) {}

  lane_mask mask() const { return mask_; }
  bool is_whole() const { return mask_ != 0; }
  lane_mask where(bool condition) const { return condition ? mask_ : 0; }
  lane_mask matching(unsigned long long /*key*/) const { return mask_; }
  unsigned read(unsigned value, int /*lane*/) const { return value; }
  unsigned read_below(unsigned value, int /*distance*/, int /*first*/, bool& found) const {
    found = false;
    return value;
  }
  void meet() const {}

 private:
  lane_mask mask_ = 1;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend
