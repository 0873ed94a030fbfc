// A scatter's arguments in one form: plain numbers, with single elements as rows of one column.
#pragma once

#include <atomspan/scatter/component_rows.hpp>
#include <atomspan/scatter/sizes.hpp>
#include <atomspan/scatter/tally.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The host's compiler must not assume that the user's array is of this type.
template <class Number>
ATOMSPAN_FUNCTION Number read_number(const Number* address) {
  return target::is_gpu ? *address : read_bytes<Number>(address);
}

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
  static constexpr int lanes = lane_type<Number>::count;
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

}  // namespace ATOMSPAN_NAMESPACE::detail
