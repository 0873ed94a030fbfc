// The extremes of floats as those of unsigned integers, which shared memory updates by one
// instruction and a register by one comparison.
#pragma once

#include <atomspan/reduce/reducer.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A state is a float's rank: the higher wins, and every bit pattern has its own.
template <class Op, class Float>
struct ranked_reducer {
  using operation = Op;
  using of_floats = reducer<Op, Float>;
  using wide = typename of_floats::state;
  using state = word_t<wide>;

  static constexpr bool rounds = false;
  static constexpr bool retries = false;
  static constexpr assume known = assume::nothing;

  ATOMSPAN_FUNCTION static state identity() { return 0; }
  ATOMSPAN_FUNCTION static bool is_identity(state held) { return held == 0; }
  ATOMSPAN_FUNCTION static state combine(state a, state b) { return a < b ? b : a; }

  ATOMSPAN_FUNCTION static state lift(Float value) {
    const state key = order_key(widen(value));
    return (Op::greatest ? key : ~key) + turn;
  }

  template <class Stored>
  ATOMSPAN_FUNCTION static Stored applied(Stored stored, state held) {
    return of_floats::applied(stored, value_of(held));
  }

  template <thread_scope Scope, assume Assume, class Stored>
  ATOMSPAN_FUNCTION static void commit(Stored* stored, state held) {
    if constexpr (one_of<Stored, state>) {
      reducer<maximum_op, state>::template commit<Scope, Assume>(stored, held);
    } else {
      of_floats::template commit<Scope, Assume>(stored, value_of(held));
    }
  }

 private:
  /// The NaNs lie at both ends of the order. This takes them all to the end where they belong.
  static constexpr state nans = (state{1} << fraction_bits<wide>)-1;
  static constexpr state turn = Op::ignores_nan ? nans : 0 - nans;

  ATOMSPAN_FUNCTION static wide value_of(state held) {
    const state key = Op::greatest ? held - turn : ~(held - turn);
    return detail::bit_cast<wide>(key >= sign_bit<wide> ? key ^ sign_bit<wide> : ~key);
  }
};

template <class Op, class Number>
concept is_ranked = extremum<Op> && float_format<Number>;

template <class Op, class Number>
using scatter_reducer =
    lib::conditional_t<is_ranked<Op, Number>, ranked_reducer<Op, Number>, reducer<Op, Number>>;

}  // namespace ATOMSPAN_NAMESPACE::detail
