// How the last update of each bin is found, for an assignment.
#pragma once

#include <atomspan/scatter/sizes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct claim_plan {
  index_t stretch;  // of updates that are claimed and stored together
  index_t slots;    // one for each bin, or those of a hash table
  bool is_hashed;
  index_t bytes;
};

/// A slot has 32 bits, so more updates than `longest` go in turns, each over the one before.
inline claim_plan plan_claims(scatter_sizes sizes, index_t longest = index_t{1} << 30) {
  const index_t stretch = std::min(sizes.updates, longest);
  // Every slot is looked at, for each few columns, so idle ones must be few or cheap.
  const bool is_hashed =
      sizes.bins > 2 * stretch && sizes.bins * std::max<index_t>(sizes.columns, 1) > 1 << 21;
  const index_t slots = is_hashed ? 2 * stretch : sizes.bins;
  scratch_layout layout;
  layout.take(4 * slots);
  return {stretch, slots, is_hashed, layout.bytes()};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
