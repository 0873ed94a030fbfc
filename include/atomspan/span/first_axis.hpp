// Rows and subspans: parts along axis 0, which keep the kind of their layout.
#pragma once

#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <int Rank>
ATOMSPAN_FUNCTION constexpr per_axis<Rank - 1> after_first(const per_axis<Rank>& numbers) {
  per_axis<Rank - 1> rest;
  for (int axis = 1; axis < Rank; ++axis) rest[axis - 1] = numbers[axis];
  return rest;
}

template <int Rank>
ATOMSPAN_FUNCTION constexpr row_major<Rank - 1> row_of(const row_major<Rank>& layout) {
  return {after_first(layout.extents)};
}

template <int Rank>
ATOMSPAN_FUNCTION constexpr strided<Rank - 1> row_of(const strided<Rank>& layout) {
  return {after_first(layout.extents), after_first(layout.steps)};
}

/// Where `part` starts, if at position `at` of `whole`.
template <int Rank, class Part>
ATOMSPAN_FUNCTION constexpr index_t start_of(const Part& /*part*/, const row_major<Rank>& whole,
                                             index_t at) {
  return at * whole.strides()[0];
}

/// An empty part may start nowhere, and forming that pointer would be undefined.
template <int Rank, class Part>
ATOMSPAN_FUNCTION constexpr index_t start_of(const Part& part, const strided<Rank>& whole,
                                             index_t at) {
  return part.extents.product() == 0 ? 0 : at * whole.steps[0];
}

/// std::dynamic_extent, which as a count means all that is left.
inline constexpr auto to_the_end = static_cast<lib::size_t>(-1);

template <integer Count>
ATOMSPAN_FUNCTION constexpr bool means_to_the_end(Count count) {
  if constexpr (unsigned_integer<Count> && sizeof(Count) == sizeof(lib::size_t)) {
    return count == to_the_end;
  } else {
    return false;
  }
}

template <class Faults>
ATOMSPAN_FUNCTION constexpr bool check_offset(index_t offset, index_t extent,
                                              const Faults& faults) {
  return (0 <= offset && offset <= extent) ||
         faults.report({fault_kind::subspan_offset, 0, offset, extent});
}

template <class Faults>
ATOMSPAN_FUNCTION constexpr bool check_count(index_t count, index_t left, const Faults& faults) {
  return (0 <= count && count <= left) ||
         faults.report({fault_kind::subspan_count, 0, count, left});
}

}  // namespace ATOMSPAN_NAMESPACE::detail
