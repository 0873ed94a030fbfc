// Python's slices.
#pragma once

#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail {
namespace exposed {
struct none_t {};
}  // namespace exposed

template <class Index>
concept slice_bound = index_like<Index> || lib::is_same_v<Index, none_t>;

template <slice_bound Index>
ATOMSPAN_FUNCTION constexpr index_t bound_or(Index bound, index_t missing) {
  if constexpr (index_like<Index>) {
    return saturated(detail::value_of(bound));
  } else {
    return missing;
  }
}
}  // namespace detail

/// Python's None, in a range.
ATOMSPAN_CONSTANT detail::none_t none{};

/// Python's `start:stop:step`. `range{}` is `:`.
struct range {
  constexpr range() = default;

  template <detail::slice_bound Start, detail::slice_bound Stop,
            detail::slice_bound Step = detail::none_t>
  ATOMSPAN_FUNCTION constexpr range(Start from, Stop to, Step by = {})
      : step(detail::bound_or(by, 1)),
        start(detail::bound_or(from, step < 0 ? detail::largest_index : 0)),
        stop(detail::bound_or(to, step < 0 ? detail::smallest_index : detail::largest_index)) {}

  index_t step = 1;
  index_t start = 0;
  index_t stop = detail::largest_index;
};

namespace detail {

template <class Part>
concept slice_part = index_like<Part> || lib::is_same_v<Part, range>;

/// Builds a slice of `Kept` axes from the parts given for each axis of `source` in turn.
template <int Kept, int Rank, class Faults>
class slicer {
 public:
  ATOMSPAN_FUNCTION constexpr slicer(strided<Rank> source, Faults faults)
      : source_(source), faults_(faults) {}

  template <class... Parts>
  ATOMSPAN_FUNCTION constexpr bool take_all(Parts... parts) {
    if (!(take(parts) && ...)) return false;
    for (int missing = sizeof...(Parts); missing < Rank; ++missing) take(range{});
    // An empty slice may start nowhere, and forming that pointer would be undefined.
    if (layout.extents.product() == 0) offset = 0;
    return true;
  }

  strided<Kept> layout;
  index_t offset = 0;

 private:
  template <index_like Index>
  ATOMSPAN_FUNCTION constexpr bool take(Index index) {
    const index_t extent = source_.extents[axis_];
    const axis_position position = detail::resolve<bounds::wraparound>(index, extent);
    if (!position.valid) return faults_.report(detail::index_fault(index, axis_, extent));
    offset += position.at * source_.steps[axis_++];
    return true;
  }

  ATOMSPAN_FUNCTION constexpr bool take(range part) {
    if (part.step == 0) return faults_.report({fault_kind::zero_step, axis_});
    const index_t extent = source_.extents[axis_];
    const index_t stride = source_.steps[axis_++];
    const bool backward = part.step < 0;
    const index_t first = clipped(part.start, extent, backward);
    const index_t stop = clipped(part.stop, extent, backward);
    const bool any = backward ? stop < first : first < stop;
    const index_t count = any ? (stop - first + (backward ? 1 : -1)) / part.step + 1 : 0;
    if (any) offset += first * stride;
    layout.extents[kept_] = count;
    // A step that is never taken may be too large to multiply.
    layout.steps[kept_++] = count > 1 ? stride * part.step : stride;
    return true;
  }

  ATOMSPAN_FUNCTION static constexpr index_t clipped(index_t bound, index_t extent, bool backward) {
    const index_t lowest = backward ? -1 : 0;
    if (bound < 0) bound += extent;
    if (bound < lowest) return lowest;
    return bound < extent + lowest ? bound : extent + lowest;
  }

  strided<Rank> source_;
  Faults faults_;
  int axis_ = 0;
  int kept_ = 0;
};

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
