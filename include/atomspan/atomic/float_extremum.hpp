// Floating min and max that ignore NaN, by the integer instructions.
//
// As signed integers, floats with a clear sign bit keep their order and lie above all others. As
// unsigned integers, those with a set sign bit reverse their order and lie above all others.
#pragma once

#include <atomspan/atomic/native.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Op, class Float>
concept orders_as_integer = one_of<Op, fmin_op, fmax_op> && one_of<Float, float, double>;

template <thread_scope Scope, assume Assume, class Index, class Op, class Float>
ATOMSPAN_FUNCTION bool try_as_integer(Op op, Float* cell, Float operand, memory_order order,
                                      Float& previous) {
  Index bits = 0;
  const bool done = try_native<Scope, Assume, result::wanted>(
      op, reinterpret_cast<Index*>(cell), detail::bit_cast<Index>(operand), order, bits);
  previous = detail::bit_cast<Float>(bits);
  return done;
}

/// False if nothing was changed and the loop must do it.
template <thread_scope Scope, assume Assume, class Op, class Float>
ATOMSPAN_FUNCTION bool try_float_extremum(Op op, Float* cell, Float operand, steps how,
                                          Float& previous) {
  if (is_nan(operand)) return false;
  if (!how.must_write) {
    // Most candidates lose, and a load is far cheaper than an update.
    previous = detail::bit_cast<Float>(target::load<Scope>(word_at(cell), memory_order::relaxed));
    if (to_word(op(previous, operand)) == to_word(previous)) return true;
  }
  using same = lib::conditional_t<Op::greatest, maximum_op, minimum_op>;
  using reversed = lib::conditional_t<Op::greatest, minimum_op, maximum_op>;
  const bool done = is_negative(operand) ? try_as_integer<Scope, Assume, word_t<Float>>(
                                               reversed{}, cell, operand, how.order, previous)
                                         : try_as_integer<Scope, Assume, signed_word_t<Float>>(
                                               same{}, cell, operand, how.order, previous);
  // A stored NaN on the losing side was rightly replaced. One on the winning side is still there.
  return done && !(is_nan(previous) && is_negative(previous) != Op::greatest);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
