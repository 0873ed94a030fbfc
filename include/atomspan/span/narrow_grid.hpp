// The short way into a periodic grid of three axes or more, where 32 bits save many multiplies.
#pragma once

#include <atomspan/span/common_case.hpp>
#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <bounds Bounds, class... Index>
inline constexpr bool is_narrow_grid =
    Bounds == bounds::periodic && sizeof...(Index) >= 3 && (has_31_bits<Index, Bounds> && ...);

/// Only the last step of an offset exceeds 32 bits. Where that would be wrong, the first extent is
/// made zero, so that no index is found.
template <int Rank>
class narrow_grid {
 public:
  ATOMSPAN_FUNCTION constexpr explicit narrow_grid(const row_major<Rank>& layout) {
    index_t rows = 1;
    index_t excess = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = static_cast<unsigned>(layout.extents[axis]);
      excess |= layout.extents[axis] >> 31 | rows >> 32;
      rows *= layout.extents[axis];
    }
    if (excess != 0) extents_[0] = 0;
  }

  /// For indices within one period of the grid. Such a grid has many cells on its faces, so a call
  /// for those would show.
  template <integer... Index>
  ATOMSPAN_FUNCTION constexpr bool find(per_axis<Rank>& at, index_t& offset,
                                        Index... indices) const {
    if (place<false>(at, offset, indices...)) [[likely]]
      return true;
    return place<true>(at, offset, detail::kept_here(indices)...);
  }

 private:
  template <bool Wraps, class... Index>
  ATOMSPAN_FUNCTION constexpr bool place(per_axis<Rank>& at, index_t& offset,
                                         Index... indices) const {
    int axis = 0;
    bool inside = true;
    ((inside &= place_on<Wraps>(axis++, indices, at)), ...);
    if (!inside) return false;
    unsigned row = 0;
    for (axis = 0; axis + 1 < Rank; ++axis)
      row = row * extents_[axis] + static_cast<unsigned>(at[axis]);
    offset = index_t{row} * extents_[Rank - 1] + at[Rank - 1];
    return true;
  }

  template <bool Wraps, class Index>
  ATOMSPAN_FUNCTION constexpr bool place_on(int axis, Index index, per_axis<Rank>& at) const {
    const unsigned extent = extents_[axis];
    auto position = static_cast<word_t<decltype(+index)>>(index);
    if (Wraps && position >= extent)
      position = below_zero(index) ? position + extent : position - extent;
    at[axis] = static_cast<unsigned>(position);
    return position < extent;
  }

  unsigned extents_[static_cast<unsigned>(Rank)]{};
};

}  // namespace ATOMSPAN_NAMESPACE::detail
