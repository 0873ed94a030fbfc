// When an AMD instruction is safe: it is never dropped, and gives the contract's answer.
#pragma once

#include <atomspan/arch/hip/core.hpp>
#include <atomspan/arch/hip/float_instructions.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

inline constexpr bool has_integer_extremum = true;

template <class Op, class Number>
concept crosses_pcie = integer<Number> && one_of<Op, add_op, exchange_op>;

template <thread_scope Scope, assume Assume, class Op, class Number, result Result = result::wanted>
inline constexpr bool has_instruction =
    (word_instruction<Op, Number> || global_float_instruction<Op, Number, Result>) &&
    (crosses_pcie<Op, Number> || assumes<Assume, assume::device_memory> ||
     (never_drops && Scope < thread_scope::system));

template <class Op, class Number>
inline constexpr bool has_shared_instruction =
    word_instruction<Op, Number> || shared_float_instruction<Op, Number>;

template <class Op, class Number>
inline constexpr bool always_has_instruction =
    word_instruction<Op, Number> && crosses_pcie<Op, Number>;

/// Float addition flushes subnormals in global memory. Shared memory and the comparisons follow
/// the compiler's flag.
template <assume Assume, class Op, bool Shared, class Number>
ATOMSPAN_DEVICE bool suits(Number operand) {
  if constexpr (extremum<Op> && float_format<Number>) {
    if (is_nan(operand)) return false;
  }
  if constexpr (assumes<Assume, assume::no_subnormals>) {
    return true;
  } else if constexpr (one_of<Number, float> && one_of<Op, add_op>) {
    return (Shared && !flushes_floats()) || survives_flushing(operand);
  } else {
    return !(one_of<Number, float> || (Shared && one_of<Number, pack<brain16, 2>>)) ||
           !flushes_floats();
  }
}

/// Before gfx12, min and max only make a stored signalling NaN quiet, and the update is still due.
template <class Op, class Number>
ATOMSPAN_DEVICE bool took_effect(Number previous) {
  if constexpr (extremum<Op> && float_format<Number> && !on<family::rdna4>) {
    constexpr word_t<Number> quiet = word_t<Number>{1} << (fraction_bits<Number> - 1);
    return !is_nan(previous) || (to_word(previous) & quiet) != 0;
  } else {
    return true;
  }
}

template <thread_scope Scope, assume Assume, result Result, class Op, bool Shared, class Number>
ATOMSPAN_DEVICE bool try_in_space(Number* cell, Number operand, memory_order order,
                                  Number& previous) {
  if (!suits<Assume, Op, Shared>(operand)) return false;
  // What cannot cross PCIe gets here at system scope only in shared or ordinary device memory,
  // which is coherent no further than the device. Saying so keeps clang from making a loop of it.
  constexpr thread_scope reach =
      crosses_pcie<Op, Number> || Scope < thread_scope::system ? Scope : thread_scope::device;
  begin_steps<Scope>(order);
  if constexpr (integer<Number>) {
    using placed = lib::conditional_t<Shared, shared_t<Number>*, global_t<Number>*>;
    previous = builtin_instruction<reach, Op>((placed)cell, operand);
  } else if constexpr (Result == result::unused && !extremum<Op>) {
    float_instruction<reach, Op, Shared>(cell, operand);
  } else {
    previous = float_instruction<reach, Op, Shared>(cell, operand);
  }
  if (Result == result::wanted) end_steps<Scope>(order);
  return took_effect<Op>(previous);
}

template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
ATOMSPAN_DEVICE bool try_instruction(const Op& /*op*/, Number* cell, Number operand,
                                     memory_order order, Number& previous) {
  if (is_shared(cell)) {
    if constexpr (has_shared_instruction<Op, Number>) {
      return try_in_space<Scope, Assume, Result, Op, true>(cell, operand, order, previous);
    }
  } else if constexpr (has_instruction<Scope, Assume, Op, Number, Result>) {
    return try_in_space<Scope, Assume, Result, Op, false>(cell, operand, order, previous);
  }
  return false;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
