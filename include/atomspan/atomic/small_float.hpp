// Adds a zero, or a float so small that an instruction which flushes subnormals might be inexact.
#pragma once

#include <atomspan/atomic/cas_loop.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <thread_scope Scope, assume Assume, class Op, class Number>
inline constexpr bool has_small_operands =
    one_of<Op, add_op> && one_of<Number, float> && has_native<Scope, Assume, Op, Number> &&
    !assumes<Assume, assume::no_subnormals>;

/// Such an operand seldom changes anything. Adding an integer 0 is then the write that an order
/// needs, and unlike a swap it cannot fail.
template <thread_scope Scope, assume Assume>
ATOMSPAN_FUNCTION float add_small_float(float* cell, float operand, steps how) {
  unsigned seen = 0;
  if (how.must_write) {
    try_native<Scope, Assume, result::wanted>(add_op{}, word_at(cell), 0U, how.order, seen);
  } else {
    seen = target::load<Scope>(word_at(cell), how.order);
  }
  const auto previous = detail::bit_cast<float>(seen);
  if (to_word(add_op{}(previous, operand)) == seen) return previous;
  return update_by_loop<Scope, true>(add_op{}, cell, seen, operand, how);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
