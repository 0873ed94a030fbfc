// The stretch of memory from a layout's lowest element to its highest.
#pragma once

#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct stretch {
  index_t lowest;  // as an offset
  index_t length;  // with any gaps
};

template <int Rank>
ATOMSPAN_FUNCTION stretch stretch_of(const row_major<Rank>& layout) {
  return {0, layout.extents.product()};
}

template <int Rank>
ATOMSPAN_FUNCTION stretch stretch_of(const strided<Rank>& layout) {
  if (layout.extents.product() == 0) return {0, 0};
  stretch whole{0, 1};
  for (int axis = 0; axis < Rank; ++axis) {
    const index_t reach = (layout.extents[axis] - 1) * layout.steps[axis];
    whole.lowest += reach < 0 ? reach : 0;
    whole.length += reach < 0 ? -reach : reach;
  }
  return whole;
}

/// Whether an element lies this far from the lowest.
template <int Rank>
ATOMSPAN_FUNCTION bool has_element_at(const row_major<Rank>& layout, index_t distance) {
  return within(distance, layout.extents.product());
}

/// It takes the longest steps first, so it may miss an element of axes that interleave.
template <int Rank>
ATOMSPAN_FUNCTION bool has_element_at(const strided<Rank>& layout, index_t distance) {
  index_t taken = largest_index;
  for (int round = 0; round < Rank && distance > 0; ++round) {
    index_t step = 0;
    index_t reach = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t length = layout.steps[axis] < 0 ? -layout.steps[axis] : layout.steps[axis];
      if (layout.extents[axis] > 1 && step < length && length < taken) {
        step = length;
        reach = (layout.extents[axis] - 1) * length;
      }
    }
    distance = distance < reach ? distance % step : distance - reach;
    taken = step;
  }
  return distance == 0;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
