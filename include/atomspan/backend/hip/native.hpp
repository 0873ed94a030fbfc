// When an AMD instruction is safe: it is never dropped, and gives the contract's answer.
#pragma once

#include <atomspan/backend/hip/core.hpp>
#include <atomspan/backend/hip/float_instructions.hpp>

namespace atomspan::detail::hip_backend {

inline constexpr bool has_integer_extremum = true;

template <class Op, class N>
concept crosses_pcie = integer<N> && one_of<Op, add_op, exchange_op>;

template <thread_scope Scope, assume Assume, class Op, class N, result Result = result::wanted>
inline constexpr bool has_instruction =
    (word_instruction<Op, N> || global_float_instruction<Op, N, Result>) &&
    (crosses_pcie<Op, N> || assumes<Assume, assume::device_memory> ||
     (never_drops && Scope < thread_scope::system));

template <class Op, class N>
inline constexpr bool has_shared_instruction =
    word_instruction<Op, N> || shared_float_instruction<Op, N>;

/// Float addition flushes subnormals in global memory. Shared memory and the comparisons follow
/// the compiler's flag.
template <assume Assume, class Op, bool Shared, class N>
ATOMSPAN_DEVICE bool suits(N operand) {
  if constexpr (extremum<Op> && float_format<N>) {
    if (is_nan(operand)) return false;
  }
  if constexpr (assumes<Assume, assume::no_subnormals>) {
    return true;
  } else if constexpr (one_of<N, float> && one_of<Op, add_op>) {
    return (Shared && !flushes_floats()) || survives_flushing(operand);
  } else {
    return !(one_of<N, float> || (Shared && one_of<N, pack<brain16, 2>>)) || !flushes_floats();
  }
}

/// Before gfx12, min and max only make a stored signalling NaN quiet, and the update is still due.
template <class Op, class N>
ATOMSPAN_DEVICE bool took_effect(N previous) {
  if constexpr (extremum<Op> && float_format<N> && !on<family::rdna4>) {
    constexpr word_t<N> quiet = word_t<N>{1} << (fraction_bits<N> - 1);
    return !is_nan(previous) || (to_word(previous) & quiet) != 0;
  } else {
    return true;
  }
}

template <thread_scope Scope, assume Assume, result Result, class Op, bool Shared, class N>
ATOMSPAN_DEVICE bool try_in_space(N* cell, N operand, memory_order order, N& previous) {
  if (!suits<Assume, Op, Shared>(operand)) return false;
  // What cannot cross PCIe gets here at system scope only in shared or ordinary device memory,
  // which is coherent no further than the device. Saying so keeps clang from making a loop of it.
  constexpr thread_scope reach =
      crosses_pcie<Op, N> || Scope < thread_scope::system ? Scope : thread_scope::device;
  begin_steps<Scope>(order);
  if constexpr (integer<N>) {
    using placed = lib::conditional_t<Shared, shared_t<N>*, global_t<N>*>;
    previous = builtin_instruction<reach, Op>((placed)cell, operand);
  } else if constexpr (Result == result::unused && !extremum<Op>) {
    float_instruction<reach, Op, Shared>(cell, operand);
  } else {
    previous = float_instruction<reach, Op, Shared>(cell, operand);
  }
  if (Result == result::wanted) end_steps<Scope>(order);
  return took_effect<Op>(previous);
}

template <thread_scope Scope, assume Assume, result Result, class Op, class N>
ATOMSPAN_DEVICE bool try_instruction(const Op& /*op*/, N* cell, N operand, memory_order order,
                                     N& previous) {
  if (is_shared(cell)) {
    if constexpr (has_shared_instruction<Op, N>) {
      return try_in_space<Scope, Assume, Result, Op, true>(cell, operand, order, previous);
    }
  } else if constexpr (has_instruction<Scope, Assume, Op, N, Result>) {
    return try_in_space<Scope, Assume, Result, Op, false>(cell, operand, order, previous);
  }
  return false;
}

}  // namespace atomspan::detail::hip_backend
