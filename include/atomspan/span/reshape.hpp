// New shapes and axis orders for the same elements.
#pragma once

#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Fills in the extent given as -1, if any, so that `extents` holds `size` elements.
template <int Rank, class Faults>
ATOMSPAN_FUNCTION constexpr bool infer_extent(per_axis<Rank>& extents, index_t size, index_t limit,
                                              const Faults& faults) {
  per_axis<Rank> known = extents;
  int unknown = 0;
  for (index_t& extent : known.value) {
    if (extent == -1) {
      extent = 1;
      ++unknown;
    }
  }
  if (unknown > 1) return faults.report({fault_kind::two_inferred});
  if (!check_extents(known, limit, faults)) return false;
  const index_t rest = known.product();
  if (unknown == 0 ? rest != size : rest == 0 || size % rest != 0) {
    return faults.report({fault_kind::reshape_size, 0, size});
  }
  for (index_t& extent : extents.value) {
    if (extent == -1) extent = size / rest;
  }
  return true;
}

template <int From, int To, class Faults>
ATOMSPAN_FUNCTION constexpr bool lay_out(const row_major<From>& /*source*/, row_major<To> shape,
                                         row_major<To>& result, const Faults& /*faults*/) {
  result = shape;
  return true;
}

/// The source's axes form runs, each evenly spaced in memory. No copy is needed exactly when every
/// run starts where a new axis does, counting in row-major order.
template <int From, int To, class Faults>
ATOMSPAN_FUNCTION constexpr bool lay_out(const strided<From>& source, row_major<To> shape,
                                         strided<To>& result, const Faults& faults) {
  result = shape;
  const index_t size = shape.extents.product();
  if (size == 0) return true;
  const per_axis<To> starts = shape.strides();
  index_t inner = 1;  // the elements in the axes already passed
  index_t run_start = 1;
  index_t run_step = 0;
  index_t run_reach = 0;
  for (int axis = From - 1; axis >= 0; --axis) {
    const index_t extent = source.extents[axis];
    const index_t step = source.steps[axis];
    if (extent == 1) continue;
    if (inner == 1 || step - run_step != run_reach) {
      bool met = false;
      for (const index_t start : starts.value) met = met || start == inner;
      if (!met) return faults.report({fault_kind::reshape_copy, 0, size});
      run_start = inner;
      run_step = step;
      run_reach = 0;
    }
    run_reach += step * (extent - 1);
    for (int made = 0; made < To; ++made) {
      if (inner <= starts[made] && starts[made] < inner * extent) {
        result.steps[made] = run_step * (starts[made] / run_start);
      }
    }
    inner *= extent;
  }
  return true;
}

/// NumPy's rule: the last axes pair up, and one of extent 1 is repeated, as are the new ones.
template <int From, int To, class Faults>
ATOMSPAN_FUNCTION constexpr bool broadcast(const strided<From>& source, strided<To>& result,
                                           const Faults& faults) {
  for (int axis = 0; axis < From; ++axis) {
    const index_t given = source.extents[axis];
    const index_t wanted = result.extents[To - From + axis];
    if (given != wanted && given != 1)
      return faults.report({fault_kind::broadcast, axis, given, wanted});
    result.steps[To - From + axis] = given == wanted ? source.steps[axis] : 0;
  }
  return true;
}

/// An axis number, which counts from the end if negative.
template <int Rank, integer Index, class Faults>
ATOMSPAN_FUNCTION constexpr axis_position resolve_axis(Index axis, const Faults& faults) {
  const axis_position position = resolve<bounds::wraparound>(axis, Rank);
  if (!position.valid) faults.report({fault_kind::axis, Rank, saturated(axis)});
  return position;
}

template <int Rank, class Faults>
ATOMSPAN_FUNCTION constexpr bool permute(const strided<Rank>& source, per_axis<Rank> axes,
                                         strided<Rank>& result, const Faults& faults) {
  for (int axis = 0; axis < Rank; ++axis) {
    const axis_position from = resolve_axis<Rank>(axes[axis], faults);
    if (!from.valid) return false;
    axes[axis] = from.at;
    for (int earlier = 0; earlier < axis; ++earlier) {
      if (axes[earlier] == from.at) return faults.report({fault_kind::repeated_axis, 0, from.at});
    }
    result.extents[axis] = source.extents.pick(from.at);
    result.steps[axis] = source.steps.pick(from.at);
  }
  return true;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
