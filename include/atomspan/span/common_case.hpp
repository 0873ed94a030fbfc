// The short way for an index that lies inside its axis, and so needs no mapping.
#pragma once

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether some indices outside the axis are valid.
template <bounds Bounds>
inline constexpr bool maps_indices =
    Bounds == bounds::wraparound || Bounds == bounds::periodic || Bounds == bounds::clamp;

/// Under `periodic` the rare path takes any index, so this one need take only those of 31 bits.
template <class Index, bounds Bounds>
concept has_31_bits = (signed_integer<Index> && sizeof(Index) <= 4) ||
                      (Bounds == bounds::periodic && sizeof(Index) == 8);

template <bounds Bounds, integer Index>
ATOMSPAN_FUNCTION constexpr bool is_inside(Index index, index_t extent) {
  if constexpr (has_31_bits<Index, Bounds>) {
    const unsigned reachable = extent >> 31 != 0 ? 1U << 31 : static_cast<unsigned>(extent);
    return static_cast<word_t<decltype(+index)>>(index) < reachable;
  } else {
    return within(index, extent);
  }
}

/// Without its sign, an index multiplies faster. But where the rare path is only a fault, nvcc then
/// overlaps fewer loads.
template <bounds Bounds, integer Index>
ATOMSPAN_FUNCTION constexpr index_t inside_position(Index index) {
  constexpr bool narrows = maps_indices<Bounds> && has_31_bits<Index, Bounds>;
  return static_cast<index_t>(static_cast<lib::conditional_t<narrows, unsigned, Index>>(index));
}

template <integer Index>
ATOMSPAN_FUNCTION Index pinned(Index index) {
  ATOMSPAN_PIN(index);
  return index;
}

/// The same index. nvcc would otherwise do the rare path's arithmetic ahead of the branch to it.
template <index_like Index>
ATOMSPAN_FUNCTION constexpr Index kept_here(Index index) {
  if constexpr (integer<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8)) {
    if (!__builtin_is_constant_evaluated()) return pinned(index);
  }
  return index;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
