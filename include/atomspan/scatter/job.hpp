// A scatter's arguments in one form: rows of plain numbers. Single elements are rows of one column,
// and any further axes are batches.
#pragma once

#include <atomspan/scatter/batches.hpp>
#include <atomspan/scatter/component_rows.hpp>
#include <atomspan/scatter/tally.hpp>
#include <atomspan/span/stretch.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The host's compiler must not assume that the user's array is of this type.
template <class Number>
ATOMSPAN_FUNCTION Number read_number(const Number* address) {
  return target::is_gpu ? *address : read_bytes<Number>(address);
}

/// The number that gives way to any update. For a sum it is +0, which an exact sum of zero keeps.
template <class Op, class Number>
Number neutral_number() {
  if constexpr (one_of<Op, add_op>) {
    return {};
  } else if constexpr (float_format<Number>) {
    return narrow<Number>(reducer<Op, Number>::identity());
  } else if constexpr (extremum<Op>) {
    constexpr word_t<Number> least = signed_integer<Number> ? sign_bit<Number> : 0;
    return static_cast<Number>(Op::greatest ? least : ~least);
  } else {
    return static_cast<Number>(reducer<Op, Number>::identity());
  }
}

/// Which bin each update goes to.
template <class Index, bounds Bounds, int Rank, bool MayBatch = (Rank > 1)>
struct scatter_keys {
  using unbatched = scatter_keys<Index, Bounds, Rank, false>;
  using index_type = Index;
  static constexpr bool may_fault = Bounds != bounds::unchecked && Bounds != bounds::drop;
  static constexpr bool drops = Bounds == bounds::drop;
  static constexpr bool has_rows = Rank > 1;

  ATOMSPAN_FUNCTION index_t updates() const { return indices.size(); }
  /// If not, a valid index is its bin, and an update's number is that of its index and its row.
  ATOMSPAN_FUNCTION bool is_batched() const { return MayBatch && batches.axes.count > 1; }

  ATOMSPAN_FUNCTION const Index& index(index_t update) const {
    return is_batched() ? indices.data()[batches.axes.at(batches.index, update)] : indices[update];
  }
  ATOMSPAN_FUNCTION index_t value_row(index_t update) const {
    return is_batched() ? batches.axes.at(batches.value_row, update) : update;
  }
  /// So that a bad index is reported once, however many batches share it.
  ATOMSPAN_FUNCTION bool is_first_use(index_t update) const {
    return !is_batched() || batches.axes.at(batches.repeat, update) == 0;
  }

  /// Whether each update's row of values has its own number.
  ATOMSPAN_FUNCTION bool has_values_in_order() const {
    return !is_batched() || batches.value_row.is_identity();
  }

  /// Whether these updates and those between lie on the innermost axis, and it is the indexed one.
  ATOMSPAN_FUNCTION bool are_in_one_run(index_t first, index_t last) const {
    if (!is_batched()) return true;
    const divisor& innermost = batches.axes.extents[0];
    return batches.first_bin.weights[0] == 0 &&
           innermost.quotient_of(first) == innermost.quotient_of(last);
  }
  ATOMSPAN_FUNCTION index_t index_step() const {
    return is_batched() ? batches.index.weights[0] : indices.stride(0);
  }
  ATOMSPAN_FUNCTION index_t first_bin(index_t update) const {
    return is_batched() ? batches.axes.at(batches.first_bin, update) : 0;
  }

  ATOMSPAN_FUNCTION index_t bin_step() const { return is_batched() ? batches.bin_step : 1; }

  struct site {
    const Index* index;
    index_t first_bin;
  };
  /// Found together, these share their divisions.
  ATOMSPAN_FUNCTION site site_of(index_t update) const {
    if (!is_batched()) return {&indices[update], 0};
    return {indices.data() + batches.axes.at(batches.index, update),
            batches.axes.at(batches.first_bin, update)};
  }

  /// The index's position on the indexed axis, whatever its batch.
  ATOMSPAN_FUNCTION axis_position resolved(Index given) const {
    return resolve<Bounds>(as_index(given), extent);
  }
  ATOMSPAN_FUNCTION axis_position bin_of(Index given, index_t update) const {
    const axis_position found = resolved(given);
    if (!is_batched() || !found.valid) return found;
    return {first_bin(update) + found.at * batches.bin_step, true};
  }
  ATOMSPAN_FUNCTION index_t bin_at(index_t update) const {
    const site found = site_of(update);
    return found.first_bin + resolved(*found.index).at * bin_step();
  }
  /// For keys that are not batched: the same, of which the compiler knows that.
  ATOMSPAN_FUNCTION unbatched plain_keys() const { return {indices, extent, axis, {}}; }
  ATOMSPAN_FUNCTION fault fault_of(Index given) const { return index_fault(given, axis, extent); }

  bare_span<const Index, 1> indices;
  index_t extent;  // of the indexed axis
  int axis;
  batch_map<Rank> batches;
};

/// `Input` is the type of the values. `Out` differs from `Number` where states are gathered apart
/// from the user's array.
template <class Keys, class Op, class Number, class Input = Number, class Out = Number>
struct scatter_job : Keys {
  using keys = Keys;
  using operation = Op;
  using reducer = scatter_reducer<in_any_grouping<Op>, Number>;
  using state = typename reducer::state;
  using value_type = Number;
  using input_type = Input;
  using out_type = Out;
  using component = component_t<Number>;
  using tally = tally_for<Op, component>;
  static constexpr int lanes = lane_type<Number>::count;
  using output = component_rows<component, lanes>;
  using inputs = component_rows<const component_t<Input>, lanes>;
  static constexpr bool assigns = one_of<Op, assign_op>;

  ATOMSPAN_FUNCTION index_t bins() const { return out.extent(0); }
  ATOMSPAN_FUNCTION index_t columns() const { return Keys::has_rows ? out.extent(1) : 1; }
  ATOMSPAN_FUNCTION index_t width() const { return columns() * lanes; }
  ATOMSPAN_FUNCTION bool is_scalar() const { return values.data() == nullptr; }

  scatter_sizes sizes() const {
    return {this->updates(),
            bins(),
            columns(),
            Keys::has_rows,
            lanes,
            is_scalar(),
            sizeof(typename Keys::index_type),
            values.extent(0),
            has_outer_row};
  }

  ATOMSPAN_FUNCTION Number number(index_t row, index_t column) const {
    return is_scalar() ? scalar : converted<Number>(read_number(&values(row, column)));
  }
  ATOMSPAN_FUNCTION state value(index_t update, index_t column) const {
    return reducer::lift(number(this->value_row(update), column));
  }

  /// A scalar is a row with no strides, of which `copy` holds the widest load.
  inputs value_rows(const void* copy) const {
    return inputs(is_scalar()
                      ? bare_span<const Input, 2>(static_cast<const Input*>(copy), {{1, 1}, {0, 0}})
                      : values);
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
  scatter_job<Keys, Op, Number, Input, state> into(state* states) const {
    return {*this, {states, row_major<2>{{bins(), columns()}}}, values, scalar, has_outer_row};
  }

  /// With its `plain_keys`.
  scatter_job<typename Keys::unbatched, Op, Number, Input, Out> without_batches() const {
    return {this->plain_keys(), out, values, scalar, has_outer_row};
  }

  /// What comes first where the old values are to take no part.
  scatter_job<Keys, assign_op, Number> clearing() const {
    return {*this, out, {}, neutral_number<in_any_grouping<Op>, Number>(), has_outer_row};
  }

  bare_span<Out, 2> out;
  bare_span<const Input, 2> values;  // null for a scalar
  Number scalar;
  bool has_outer_row;  // whether a row's values lie further apart than the updates
};

/// Whether the job must be preceded by its `clearing`, if the old values are to take no part.
template <class Job>
concept keeps_old_values = !one_of<typename Job::operation, assign_op, mean_op>;

/// Where the positions of extremes go.
template <int Rank>
struct position_map {
  bool is_dense() const {
    const stretch whole = stretch_of(span.layout());
    return whole.lowest == 0 && whole.length == span.size();
  }

  /// Where the position of the first column of an update's row goes.
  template <class Keys>
  ATOMSPAN_FUNCTION lib::int64_t* row_of(const Keys& keys, typename Keys::index_type index,
                                         index_t update) const {
    return span.data() + keys.batches.axes.at(first, update) + keys.resolved(index).at * bin_step;
  }

  bare_span<lib::int64_t, Rank> span;
  linear_form<Rank> first;
  linear_form<Rank> place;  // of an update on the indexed axis
  index_t bin_step;
  index_t column_step;
};

/// As NumPy's argmax sees it: zeros of either sign are equal, and so are NaNs.
template <class Number>
ATOMSPAN_FUNCTION bool holds_extreme(Number value, Number extreme) {
  if constexpr (float_format<Number>) {
    if (is_nan(value)) return true;
    if ((magnitude_bits(value) | magnitude_bits(extreme)) == 0) return true;
  }
  return to_word(value) == to_word(extreme);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
