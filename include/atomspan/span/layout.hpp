// How positions map to offsets, and which shapes are possible.
#pragma once

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// An extent or a stride as index_t. One that does not fit becomes a value that always overflows.
template <integer Index>
ATOMSPAN_FUNCTION constexpr index_t as_length(Index value) {
  const index_t length = saturated(value);
  return static_cast<Index>(length) == value ? length : smallest_index;
}

/// One number for each axis.
template <int Rank>
struct per_axis {
  static_assert(Rank >= 1, "atomspan: a span has at least one axis");

  // nvcc would take a defaulted one for the host's, if host code came to use it first.
  ATOMSPAN_FUNCTION constexpr per_axis() {}  // NOLINT(modernize-use-equals-default)

  template <index_like... Index>
    requires(sizeof...(Index) == Rank)
  ATOMSPAN_FUNCTION constexpr per_axis(Index... values)
      : value{as_length(detail::value_of(values))...} {}

  ATOMSPAN_FUNCTION constexpr index_t& operator[](int axis) { return value[axis]; }
  ATOMSPAN_FUNCTION constexpr index_t operator[](int axis) const { return value[axis]; }

  /// For an axis known only at run time: indexing would move the numbers out of the registers.
  ATOMSPAN_FUNCTION constexpr index_t pick(index_t axis) const {
    index_t found = 0;
    for (int i = 0; i < Rank; ++i) found = i == axis ? value[i] : found;
    return found;
  }

  ATOMSPAN_FUNCTION constexpr index_t product() const {
    index_t total = 1;
    for (const index_t factor : value) total *= factor;
    return total;
  }

  index_t value[static_cast<unsigned>(Rank)]{};
};

namespace exposed {
template <int Rank>
struct row_major {
  static constexpr int rank = Rank;

  ATOMSPAN_FUNCTION constexpr per_axis<Rank> strides() const {
    per_axis<Rank> steps;
    steps[Rank - 1] = 1;
    for (int axis = Rank - 1; axis > 0; --axis) steps[axis - 1] = steps[axis] * extents[axis];
    return steps;
  }

  ATOMSPAN_FUNCTION constexpr index_t offset(const per_axis<Rank>& at) const {
    index_t total = at[0];
    for (int axis = 1; axis < Rank; ++axis) total = total * extents[axis] + at[axis];
    return total;
  }

  /// Whether the element just after `at` in memory (side 1) or before it (side -1) is ours too.
  ATOMSPAN_FUNCTION constexpr bool holds_neighbour(const per_axis<Rank>& at, int side) const {
    return offset(at) != (side > 0 ? extents.product() - 1 : 0);
  }

  per_axis<Rank> extents;
};

template <int Rank>
struct strided {
  static constexpr int rank = Rank;

  constexpr strided() = default;
  ATOMSPAN_FUNCTION constexpr strided(per_axis<Rank> lengths, per_axis<Rank> distances)
      : extents(lengths), steps(distances) {}
  ATOMSPAN_FUNCTION constexpr strided(row_major<Rank> dense)
      : extents(dense.extents), steps(dense.strides()) {}

  ATOMSPAN_FUNCTION constexpr per_axis<Rank> strides() const { return steps; }

  ATOMSPAN_FUNCTION constexpr index_t offset(const per_axis<Rank>& at) const {
    index_t total = 0;
    for (int axis = 0; axis < Rank; ++axis) total += at[axis] * steps[axis];
    return total;
  }

  /// At the end of a gapless stretch, it looks for an axis whose step is that stretch's length.
  ATOMSPAN_FUNCTION constexpr bool holds_neighbour(const per_axis<Rank>& at, int side) const {
    index_t stretch = 1;
    for (int round = 0; round < Rank; ++round) {
      for (int axis = Rank - 1; axis >= 0; --axis) {
        if (steps[axis] != stretch && steps[axis] != -stretch) continue;
        if (within(at[axis] + (steps[axis] < 0 ? -side : side), extents[axis])) return true;
        stretch *= extents[axis];
      }
    }
    return false;
  }

  per_axis<Rank> extents;
  per_axis<Rank> steps;
};
}  // namespace exposed

/// a * b <= limit, for numbers that are not negative. Small ones need no division.
ATOMSPAN_FUNCTION constexpr bool product_fits(index_t a, index_t b, index_t limit) {
  return (a | b) >> 31 == 0 ? a * b <= limit : b == 0 || a <= limit / b;
}

template <class T>
inline constexpr index_t most_elements = largest_index / static_cast<index_t>(sizeof(T));

// Each check reports what it finds to `faults`, and returns whether all was well.

/// As in NumPy, the other extents of an empty shape must be possible too.
template <int Rank, class Faults>
ATOMSPAN_FUNCTION constexpr bool check_extents(const per_axis<Rank>& extents, index_t limit,
                                               const Faults& faults) {
  index_t size = 1;
  for (int axis = 0; axis < Rank; ++axis) {
    const index_t extent = extents[axis];
    if (extent < 0 && extent != smallest_index) {
      return faults.report({fault_kind::negative_extent, axis, extent});
    }
    if (extent < 0 || !product_fits(size, extent, limit)) {
      return faults.report({fault_kind::overflow});
    }
    size *= extent == 0 ? 1 : extent;
  }
  return true;
}

template <int Rank, class Faults>
ATOMSPAN_FUNCTION constexpr bool check_reach(const strided<Rank>& layout, index_t limit,
                                             const Faults& faults) {
  for (int axis = 0; axis < Rank; ++axis) {
    const index_t step = layout.steps[axis];
    const index_t hops = layout.extents[axis] > 0 ? layout.extents[axis] - 1 : 0;
    if (step == smallest_index || !product_fits(step < 0 ? -step : step, hops, limit)) {
      return faults.report({fault_kind::overflow});
    }
    limit -= (step < 0 ? -step : step) * hops;
  }
  return true;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
