// A scatter's arguments in one form, with single elements as rows of one column.
#pragma once

#include <cstdio>

#include <atomspan/core/errors.hpp>
#include <atomspan/reduce/reducer.hpp>
#include <atomspan/scatter/overlap.hpp>
#include <atomspan/scatter/plan.hpp>
#include <atomspan/span/spans.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class T, int Rank>
using bare_span = strided_span<T, Rank, bounds::unchecked>;

/// `Out` differs from `T` where states are gathered apart from the user's array.
template <class Out, class T, class Index, bounds Bounds, class Reducer, int Rank>
struct scatter_job {
  using reducer = Reducer;
  using state = typename Reducer::state;
  using value_type = T;
  using out_type = Out;
  using index_type = Index;
  static constexpr bool may_fault = Bounds != bounds::unchecked && Bounds != bounds::drop;
  static constexpr bool has_rows = Rank == 2;

  ATOMSPAN_FUNCTION index_t updates() const { return indices.size(); }
  ATOMSPAN_FUNCTION index_t bins() const { return out.extent(0); }
  ATOMSPAN_FUNCTION index_t columns() const { return has_rows ? out.extent(1) : 1; }
  ATOMSPAN_FUNCTION bool is_scalar() const { return values.data() == nullptr; }

  scatter_sizes sizes() const { return {updates(), bins(), columns(), has_rows}; }

  ATOMSPAN_FUNCTION axis_position bin_of(Index index) const {
    return resolve<Bounds>(as_index(index), bins());
  }
  ATOMSPAN_FUNCTION fault fault_of(Index index) const { return index_fault(index, 0, bins()); }

  ATOMSPAN_FUNCTION state value(index_t update, index_t column) const {
    return is_scalar() ? scalar : detail::lift_value<Reducer>(values(update, column));
  }

  /// The same updates, gathered in a dense array of states.
  scatter_job<state, T, Index, Bounds, Reducer, Rank> into(state* states) const {
    return {device_span<state, 2, bounds::unchecked>(states, bins(), columns()), indices, values,
            scalar};
  }

  bare_span<Out, 2> out;
  bare_span<const Index, 1> indices;
  bare_span<const T, 2> values;  // null for a scalar
  state scalar;
};

template <class T, class Layout, bounds Bounds>
bare_span<T, 2> as_rows(const view<T, Layout, Bounds>& span) {
  if constexpr (Layout::rank == 2) {
    return atomspan::with_bounds<bounds::unchecked>(span);
  } else {
    return view_access::make<bare_span<T, 2>>(span.data(),
                                              strided<2>{{span.size(), 1}, {span.stride(0), 1}});
  }
}

template <class T, int Rank>
footprint footprint_of(const bare_span<T, Rank>& span) {
  constexpr auto size = static_cast<index_t>(sizeof(T));
  footprint made{reinterpret_cast<lib::uintptr_t>(span.data()), size, {1, 1}, {0, 0}};
  for (int axis = 0; axis < Rank; ++axis) {
    made.extents[axis] = span.extent(axis);
    if (span.extent(axis) < 2 || span.empty()) continue;
    const index_t step = span.stride(axis) * size;
    made.steps[axis] = step < 0 ? -step : step;
    if (step < 0) made.lowest -= static_cast<lib::uintptr_t>(-step * (span.extent(axis) - 1));
  }
  return made;
}

template <class Job>
void check_arguments(const Job& job, bool values_are_a_span) {
  if (values_are_a_span &&
      (job.values.extent(0) != job.updates() || job.values.extent(1) != job.columns())) {
    char text[200];
    std::snprintf(
        text, sizeof text,
        "atomspan: scatter needs %lld x %lld values, a row for each index, but has %lld x %lld",
        static_cast<long long>(job.updates()), static_cast<long long>(job.columns()),
        static_cast<long long>(job.values.extent(0)), static_cast<long long>(job.values.extent(1)));
    raise<shape_error>(text);
  }
  const footprint out = detail::footprint_of(job.out);
  if (overlaps_itself(out)) {
    raise<std::invalid_argument>(
        "atomspan: scatter's output overlaps itself: its strides give two positions one element");
  }
  if (may_overlap(out, detail::footprint_of(job.indices))) {
    raise<std::invalid_argument>(
        "atomspan: scatter's output overlaps its indices; copy them first");
  }
  if (may_overlap(out, detail::footprint_of(job.values))) {
    raise<std::invalid_argument>("atomspan: scatter's output overlaps its values; copy them first");
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
