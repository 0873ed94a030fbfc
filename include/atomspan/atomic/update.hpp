// Chooses how a read-modify-write is done: plainly, by an instruction, or by a derived form.
#pragma once

#include <atomspan/atomic/cas_loop.hpp>
#include <atomspan/atomic/float_extremum.hpp>
#include <atomspan/atomic/small_float.hpp>
#include <atomspan/atomic/subword.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether `update` needs no loop in global memory, rare operands aside.
template <thread_scope Scope, assume Assume, class Op, class Number>
inline constexpr bool is_loop_free =
    has_native<Scope, Assume, Op, Number> ||
    (subword<Number> && bitwise<Op> && integer<Number> &&
     has_native<word_scope<Scope>, Assume, Op, unsigned>) ||
    (orders_as_integer<Op, Number> && has_native<Scope, Assume, maximum_op, word_t<Number>>);

template <thread_scope Scope, assume Assume, class Op, class Float, int Lanes>
inline constexpr bool is_loop_free<Scope, Assume, Op, pack<Float, Lanes>> =
    one_of<Op, add_op> &&
    (has_native<Scope, Assume, Op, pack<Float, Lanes>> || has_native<Scope, Assume, Op, Float>);

template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
ATOMSPAN_LARGE_FUNCTION Number derive(const Op& op, Number* cell, Number operand, steps how) {
  if constexpr (subword<Number>) {
    return detail::update_subword<Scope, Assume, Result>(op, cell, operand, how);
  } else if constexpr (has_small_operands<Scope, Assume, Op, Number>) {
    return add_small_float<Scope, Assume, Result>(cell, operand, how);
  } else {
    if constexpr (orders_as_integer<Op, Number> && target::has_integer_extremum && use_native) {
      Number previous{};
      if (try_float_extremum<Scope, Assume>(op, cell, operand, how, previous)) return previous;
    }
    constexpr bool eased = shares_swaps<Op> && !is_loop_free<Scope, Assume, Op, Number>;
    const auto seen = target::load<Scope>(word_at(cell), memory_order::relaxed);
    return detail::update_by_loop<Scope, eased>(op, cell, seen, operand, how);
  }
}

/// Sets *cell to op(*cell, operand), and returns the previous value if it is wanted.
/// `inside_fences` says that the caller has ordered this relaxed update, so it must write.
template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
ATOMSPAN_LARGE_FUNCTION Number update(const Op& op, Number* cell, Number operand,
                                      memory_order order, bool inside_fences = false) {
  Number previous{};
  if (target::is_private(cell)) {
    // Atomic instructions do not reach a thread's own memory, and nobody else does either.
    previous = detail::bit_cast<Number>(target::read_own(word_at(cell)));
    target::write_own(word_at(cell), to_word(op(previous, operand)));
    return previous;
  }
  const bool must_write = inside_fences || order != memory_order::relaxed;
  memory_order rest = order;
  if constexpr (has_small_operands<Scope, Assume, Op, Number>) {
    // A warp's lanes may part ways over their operands, and should not then fence twice.
    target::fence<Scope>(for_write(order));
    rest =
        acquires(order) && Result == result::wanted ? memory_order::acquire : memory_order::relaxed;
  }
  if constexpr (use_native && target::always_has_instruction<Op, Number>) {
    detail::try_native<Scope, Assume, Result>(op, cell, operand, rest, previous);
  } else if (!detail::try_native<Scope, Assume, Result>(op, cell, operand, rest, previous)) {
    const steps how{target::begin_steps<Scope>(rest), must_write};
    previous = detail::derive<Scope, Assume, Result>(op, cell, operand, how);
    if (Result == result::wanted) target::end_steps<Scope>(rest);
  }
  return previous;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
