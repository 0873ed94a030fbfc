// The updates that a CPU has instructions for.
#pragma once

#include <atomspan/arch/host/core.hpp>
#include <atomspan/core/operations.hpp>

namespace ATOMSPAN_NAMESPACE::detail::host_backend {

inline constexpr bool has_integer_extremum = false;

// x86 loops for a bitwise operation whose result is used, so those are not promised.
template <thread_scope Scope, assume Assume, class Op, class Number>
inline constexpr bool has_instruction =
    integer<Number> && sizeof(Number) <= 8 && one_of<Op, add_op, exchange_op>;

template <class Op, class Number>
inline constexpr bool always_has_instruction =
    has_instruction<thread_scope::system, assume::nothing, Op, Number>;

template <class Op, class Number>
inline constexpr bool has_shared_instruction = false;

template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
inline bool try_instruction(const Op& /*op*/, Number* cell, Number operand, memory_order order,
                            Number& previous) {
  constexpr bool found =
      has_instruction<Scope, Assume, Op, Number> || (bitwise<Op> && sizeof(Number) <= 8);
  if constexpr (found) {
    auto* const word = word_at(cell);
    auto bits = to_word(operand);
    const int model = builtin_order(order);
    if constexpr (one_of<Op, add_op>) bits = __atomic_fetch_add(word, bits, model);
    if constexpr (one_of<Op, and_op>) bits = __atomic_fetch_and(word, bits, model);
    if constexpr (one_of<Op, or_op>) bits = __atomic_fetch_or(word, bits, model);
    if constexpr (one_of<Op, xor_op>) bits = __atomic_fetch_xor(word, bits, model);
    if constexpr (one_of<Op, exchange_op>) bits = __atomic_exchange_n(word, bits, model);
    previous = static_cast<Number>(bits);
  }
  return found;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend
