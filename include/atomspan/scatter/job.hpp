// A scatter's arguments in one form: plain numbers, with single elements as rows of one column.
#pragma once

#include <cstdio>

#include <atomspan/core/errors.hpp>
#include <atomspan/scatter/overlap.hpp>
#include <atomspan/scatter/sizes.hpp>
#include <atomspan/scatter/tally.hpp>
#include <atomspan/span/spans.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class T, int Rank>
using bare_span = strided_span<T, Rank, bounds::unchecked>;

/// The host's compiler must not assume that the user's array is of this type.
template <class Number>
ATOMSPAN_FUNCTION Number read_number(const Number* address) {
  return target::is_gpu ? *address : read_bytes<Number>(address);
}

/// Rows in which each lane of a vector is a column of its own.
template <class Component, int Lanes>
struct component_rows {
  template <class Number>
  ATOMSPAN_FUNCTION explicit component_rows(const bare_span<Number, 2>& rows)
      : data(reinterpret_cast<Component*>(rows.data())),
        row_stride(rows.stride(0) * Lanes),
        column_stride(rows.stride(1) * Lanes),
        width(rows.extent(1) * Lanes),
        step(rows.extent(1) == 1 && Lanes == 1 ? row_stride : 1),
        is_linear(width == 1 ||
                  (row_stride == width && (width == Lanes || column_stride == Lanes))) {}

  ATOMSPAN_FUNCTION index_t offset_of(index_t column) const {
    return Lanes == 1 ? column * column_stride : column / Lanes * column_stride + column % Lanes;
  }
  ATOMSPAN_FUNCTION Component* at(index_t row, index_t column) const {
    return data + row * row_stride + offset_of(column);
  }
  /// Counting row by row, where a `Position` holds the width too.
  template <class Position>
  ATOMSPAN_FUNCTION Component* at(Position position) const {
    const auto columns = static_cast<Position>(width);
    return is_linear ? data + position * step : at(position / columns, position % columns);
  }

  /// Whether every row is made of aligned groups of that many.
  bool has_whole_groups(int count) const {
    return width % count == 0 && row_stride % count == 0 &&
           (column_stride == Lanes || width == Lanes) &&
           misalignment(data, static_cast<unsigned>(count) * unsigned{sizeof(Component)}) == 0;
  }

  Component* data;
  index_t row_stride;
  index_t column_stride;
  index_t width;
  index_t step;  // between positions, if it is linear
  bool is_linear;
};

/// `Out` differs from `Number` where states are gathered apart from the user's array.
template <class Out, class Number, class Index, bounds Bounds, class Op, int Rank>
struct scatter_job {
  using operation = Op;
  using reducer = scatter_reducer<in_any_grouping<Op>, Number>;
  using state = typename reducer::state;
  using value_type = Number;
  using out_type = Out;
  using index_type = Index;
  using component = component_t<Number>;
  using tally = tally_for<Op, component>;
  static constexpr int lanes = sizeof(Number) / sizeof(component);
  using output = component_rows<component, lanes>;
  static constexpr bool may_fault = Bounds != bounds::unchecked && Bounds != bounds::drop;
  static constexpr bool has_rows = Rank == 2;

  ATOMSPAN_FUNCTION index_t updates() const { return indices.size(); }
  ATOMSPAN_FUNCTION index_t bins() const { return out.extent(0); }
  ATOMSPAN_FUNCTION index_t columns() const { return has_rows ? out.extent(1) : 1; }
  ATOMSPAN_FUNCTION index_t width() const { return columns() * lanes; }
  ATOMSPAN_FUNCTION bool is_scalar() const { return values.data() == nullptr; }

  scatter_sizes sizes() const {
    return {updates(), bins(), columns(), has_rows, lanes, is_scalar(), sizeof(Index)};
  }

  ATOMSPAN_FUNCTION axis_position bin_of(Index index) const {
    return resolve<Bounds>(as_index(index), bins());
  }
  ATOMSPAN_FUNCTION fault fault_of(Index index) const { return index_fault(index, 0, bins()); }

  ATOMSPAN_FUNCTION state value(index_t update, index_t column) const {
    return reducer::lift(is_scalar() ? scalar : read_number(&values(update, column)));
  }

  ATOMSPAN_FUNCTION auto value_components() const {
    return component_rows<const component, lanes>(values);
  }
  ATOMSPAN_FUNCTION component scalar_component(index_t column) const {
    if constexpr (is_pack<Number>) {
      component found = scalar.lane[0];
      ATOMSPAN_UNROLL
      for (int lane = 1; lane < lanes; ++lane)
        found = column % lanes == lane ? scalar.lane[lane] : found;
      return found;
    } else {
      return scalar;
    }
  }

  /// The same updates, gathered in a dense array of states.
  scatter_job<state, Number, Index, Bounds, Op, Rank> into(state* states) const {
    return {device_span<state, 2, bounds::unchecked>(states, bins(), columns()), indices, values,
            scalar};
  }

  bare_span<Out, 2> out;
  bare_span<const Index, 1> indices;
  bare_span<const Number, 2> values;  // null for a scalar
  Number scalar;
};

template <class Number, class T, class Layout, bounds Bounds>
bare_span<Number, 2> as_rows(const view<T, Layout, Bounds>& span) {
  constexpr bool has_rows = Layout::rank == 2;
  const strided<2> layout{{span.extent(0), has_rows ? span.extent(Layout::rank - 1) : 1},
                          {span.stride(0), has_rows ? span.stride(Layout::rank - 1) : 1}};
  return view_access::make<bare_span<Number, 2>>(reinterpret_cast<Number*>(span.data()), layout);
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
void check_shapes(const Job& job) {
  if (job.values.extent(0) != job.updates() || job.values.extent(1) != job.columns()) {
    char text[200];
    std::snprintf(
        text, sizeof text,
        "atomspan: scatter needs %lld x %lld values, a row for each index, but has %lld x %lld",
        static_cast<long long>(job.updates()), static_cast<long long>(job.columns()),
        static_cast<long long>(job.values.extent(0)), static_cast<long long>(job.values.extent(1)));
    raise<shape_error>(text);
  }
}

template <class Job>
void check_overlaps(const Job& job) {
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
