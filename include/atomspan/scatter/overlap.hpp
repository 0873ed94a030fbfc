// Whether spans of rank 1 or 2 share memory.
#pragma once

#include <initializer_list>
#include <numeric>

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The bytes that a span covers. Steps are in bytes, and not negative.
struct footprint {
  bool empty() const { return extents[0] == 0 || extents[1] == 0; }

  /// Its length, leaving out the axes whose step is a multiple of `period`, if one is given.
  index_t length(index_t period = 0) const {
    index_t total = element_size;
    for (int axis = 0; axis < 2; ++axis) {
      if (period == 0 || steps[axis] % period != 0) total += steps[axis] * (extents[axis] - 1);
    }
    return total;
  }

  lib::uintptr_t lowest;
  index_t element_size;
  index_t extents[2];
  index_t steps[2];
};

inline bool overlaps_itself(const footprint& span) {
  if (span.empty()) return false;
  const auto [down, across] = span.steps;
  if ((down == 0 && span.extents[0] > 1) || (across == 0 && span.extents[1] > 1)) return true;
  if (down == 0 || across == 0) return false;
  const index_t common = std::gcd(down, across);
  return across / common < span.extents[0] && down / common < span.extents[1];
}

/// False for spans that lie apart, or that interleave with a period, as columns of one matrix do.
inline bool may_overlap(const footprint& a, const footprint& b) {
  if (a.empty() || b.empty()) return false;
  if (b.lowest < a.lowest) return may_overlap(b, a);
  const auto distance = static_cast<index_t>(b.lowest - a.lowest);
  if (distance >= a.length()) return false;
  const index_t common =
      std::gcd(std::gcd(a.steps[0], a.steps[1]), std::gcd(b.steps[0], b.steps[1]));
  for (const index_t period : {a.steps[0], a.steps[1], b.steps[0], b.steps[1], common}) {
    if (period == 0) continue;
    const index_t phase = distance % period;
    if (a.length(period) <= phase && phase + b.length(period) <= period) return false;
  }
  return true;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
