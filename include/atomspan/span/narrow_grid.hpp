// The short way into a periodic grid of three axes or more, where 32 bits save many multiplies.
#pragma once

#include <atomspan/span/common_case.hpp>
#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <bounds Bounds, class... Index>
inline constexpr bool is_narrow_grid =
    Bounds == bounds::periodic && sizeof...(Index) >= 3 && (has_31_bits<Index, Bounds> && ...);

/// Only the last step of an offset exceeds 32 bits, and two periods fit an `int`. Where that would
/// be wrong, the first extent is made zero, so that no index is found.
template <int Rank>
class narrow_grid {
 public:
  ATOMSPAN_FUNCTION constexpr explicit narrow_grid(const row_major<Rank>& layout) {
    lib::uint64_t rows = 1;
    index_t widest = 0;
    unsigned excess = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = static_cast<unsigned>(layout.extents[axis]);
      widest |= layout.extents[axis];
      excess |= static_cast<unsigned>(rows >> 32);
      rows = lib::uint64_t{static_cast<unsigned>(rows)} * extents_[axis];
    }
    if (widest >= 1 << 30 || excess != 0) extents_[0] = 0;
  }

  /// For indices within one period of the grid. Such a grid has many cells on its faces, so a call
  /// for those would show. Plain accesses gain if it `TestsFirst` for indices that are inside, and
  /// atomic updates lose.
  template <bool TestsFirst, integer... Index>
  ATOMSPAN_FUNCTION constexpr bool find(per_axis<Rank>& at, index_t& offset,
                                        Index... indices) const {
    if constexpr (TestsFirst) {
      if (place<wrap::never>(at, offset, indices...)) [[likely]]
        return true;
      return place<wrap::if_outside>(at, offset, detail::kept_here(indices)...);
    } else {
      return place<wrap::always>(at, offset, indices...);
    }
  }

 private:
  enum class wrap { never, if_outside, always };

  template <wrap Wrap, class... Index>
  ATOMSPAN_FUNCTION constexpr bool place(per_axis<Rank>& at, index_t& offset,
                                         Index... indices) const {
    int axis = 0;
    bool inside = true;
    ((inside &= place_on<Wrap>(axis++, indices, at)), ...);
    if (Wrap != wrap::always && !inside) return false;
    unsigned row = 0;
    for (axis = 0; axis + 1 < Rank; ++axis)
      row = row * extents_[axis] + static_cast<unsigned>(at[axis]);
    offset = index_t{row} * extents_[Rank - 1] + at[Rank - 1];
    return Wrap != wrap::always || inside;
  }

  template <wrap Wrap, class Index>
  ATOMSPAN_FUNCTION constexpr bool place_on(int axis, Index index, per_axis<Rank>& at) const {
    const unsigned extent = extents_[axis];
    if constexpr (Wrap == wrap::always) {
      // The two that miss the axis lie beyond it. Hopper takes two instructions for this.
      const auto low = static_cast<unsigned>(index);
      const unsigned position = least(low + extent, least(low - extent, low));
      at[axis] = position;
      return position < extent && static_cast<Index>(static_cast<int>(low)) == index;
    } else {
      auto position = static_cast<word_t<decltype(+index)>>(index);
      if (Wrap == wrap::if_outside && position >= extent)
        position = below_zero(index) ? position + extent : position - extent;
      at[axis] = static_cast<unsigned>(position);
      return position < extent;
    }
  }

  ATOMSPAN_FUNCTION static constexpr unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
  }

  unsigned extents_[static_cast<unsigned>(Rank)]{};
};

}  // namespace ATOMSPAN_NAMESPACE::detail
