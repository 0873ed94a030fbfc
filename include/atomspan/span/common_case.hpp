// The short way for an index that lies inside its axis, and so needs no mapping.
#pragma once

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether some indices outside the axis are valid.
template <bounds Bounds>
inline constexpr bool maps_indices =
    Bounds == bounds::wraparound || Bounds == bounds::periodic || Bounds == bounds::clamp;

/// A ring's index is often a hash, and so seldom inside until it is masked. On more axes the mask
/// would cost a stencil more than it saves.
template <bounds Bounds, int Rank, integer Index>
ATOMSPAN_FUNCTION constexpr auto masked_if_ring(Index index, index_t extent) {
  if constexpr (Bounds == bounds::periodic && Rank == 1 && sizeof(Index) <= 8) {
    return static_cast<index_t>(index) & ((extent & (extent - 1)) == 0 ? extent - 1 : -1);
  } else {
    return index;
  }
}

/// Whether the short way works in 31 bits. Under `periodic` the rare path takes any wider index.
/// Where that path is only a fault, nvcc overlaps more loads if the arithmetic is left wide.
template <class Index, bounds Bounds>
concept has_31_bits = (maps_indices<Bounds> && signed_integer<Index> && sizeof(Index) <= 4) ||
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

template <bounds Bounds, integer Index>
ATOMSPAN_FUNCTION constexpr index_t inside_position(Index index) {
  using without_sign = lib::conditional_t<has_31_bits<Index, Bounds>, unsigned, Index>;
  return static_cast<index_t>(static_cast<without_sign>(index));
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
