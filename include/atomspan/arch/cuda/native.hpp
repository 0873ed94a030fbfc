// The updates that NVIDIA has instructions for. ptxas makes a reduction of any whose result is
// unused, but only in a kernel without fences, so store_x asks for one by name.
#pragma once

#include <atomspan/arch/cuda/access.hpp>
#include <atomspan/arch/cuda/own.hpp>
#include <atomspan/arch/cuda/waiting.hpp>
#include <atomspan/core/operations.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

inline constexpr bool has_integer_extremum = true;

template <class Op, class Number>
concept integer_instruction =
    integer<Number> && (((sizeof(Number) == 4 || sizeof(Number) == 8) &&
                         (one_of<Op, add_op, exchange_op> || bitwise<Op> || extremum<Op>)) ||
                        (one_of<Number, unsigned> && one_of<Op, increment_op, decrement_op>) ||
                        (sizeof(Number) == 16 && widest_update == 16 && one_of<Op, exchange_op>));

template <class Number>
concept float_vector = one_of<Number, pack<float, 2>, pack<float, 4>>;

template <class Number>
concept add_instruction = one_of<Number, float, double, pack<binary16, 2>> ||
                          (architecture >= 90 && (one_of<Number, pack<brain16, 2>> ||
                                                  (float_vector<Number> && toolkit >= 1201)));

template <thread_scope Scope, assume Assume, class Op, class Number>
inline constexpr bool has_instruction =
    integer_instruction<Op, Number> || (one_of<Op, add_op> && add_instruction<Number>);

// clang-format off
#define ATOMSPAN_PTX_INTEGER(name)            \
  if constexpr (sizeof(Number) == 4) {        \
    ATOMSPAN_PTX_UPDATE(name "32", "r", bits) \
  } else {                                    \
    ATOMSPAN_PTX_UPDATE(name "64", "l", bits) \
  }

template <thread_scope Scope, result Result, class Op, integer Number>
ATOMSPAN_DEVICE Number instruction(place at, Number operand, memory_order order) {
  auto bits = to_word(operand);
  if constexpr (sizeof(Number) == 16) {
    bits = to_word(exchange_wide<Scope>(at, detail::bit_cast<halves>(bits), order));
  } else if constexpr (one_of<Op, add_op>) { ATOMSPAN_PTX_INTEGER(".add.u")
  } else if constexpr (one_of<Op, and_op>) { ATOMSPAN_PTX_INTEGER(".and.b")
  } else if constexpr (one_of<Op, or_op>) { ATOMSPAN_PTX_INTEGER(".or.b")
  } else if constexpr (one_of<Op, xor_op>) { ATOMSPAN_PTX_INTEGER(".xor.b")
  } else if constexpr (one_of<Op, exchange_op> && sizeof(Number) == 4) {
    ATOMSPAN_PTX_ATOM(".exch.b32", "r", bits)
  } else if constexpr (one_of<Op, exchange_op>) { ATOMSPAN_PTX_ATOM(".exch.b64", "l", bits)
  } else if constexpr (one_of<Op, increment_op>) { ATOMSPAN_PTX_UPDATE(".inc.u32", "r", bits)
  } else if constexpr (one_of<Op, decrement_op>) { ATOMSPAN_PTX_UPDATE(".dec.u32", "r", bits)
  } else if constexpr (Op::greatest && signed_integer<Number>) { ATOMSPAN_PTX_INTEGER(".max.s")
  } else if constexpr (Op::greatest) { ATOMSPAN_PTX_INTEGER(".max.u")
  } else if constexpr (signed_integer<Number>) { ATOMSPAN_PTX_INTEGER(".min.s")
  } else { ATOMSPAN_PTX_INTEGER(".min.u")
  }
  return static_cast<Number>(bits);
}
#undef ATOMSPAN_PTX_INTEGER

template <thread_scope Scope, result Result, class Op, class Number>
ATOMSPAN_DEVICE Number instruction(place at, Number value, memory_order order) {
  if constexpr (one_of<Number, float>) {
    ATOMSPAN_PTX_UPDATE(".add.f32", "f", value)
  } else if constexpr (one_of<Number, double>) {
    ATOMSPAN_PTX_UPDATE(".add.f64", "d", value)
  } else if constexpr (one_of<Number, binary16>) {
    ATOMSPAN_PTX_UPDATE(".add.noftz.f16", "h", value.bits)
  } else if constexpr (one_of<Number, brain16>) {
    ATOMSPAN_PTX_UPDATE(".add.noftz.bf16", "h", value.bits)
  } else if constexpr (one_of<Number, pack<float, 2>>) {
    ATOMSPAN_PTX_WRITE(ATOMSPAN_PTX_SCOPED, "red", ".global.add.v2.f32 [%0], {%1, %2};",
                       : "l"(global_address(at.pointer)), "f"(value.lane[0]), "f"(value.lane[1]))
  } else if constexpr (one_of<Number, pack<float, 4>>) {
    ATOMSPAN_PTX_WRITE(ATOMSPAN_PTX_SCOPED, "red", ".global.add.v4.f32 [%0], {%1, %2, %3, %4};",
                       : "l"(global_address(at.pointer)), "f"(value.lane[0]),
                         "f"(value.lane[1]), "f"(value.lane[2]), "f"(value.lane[3]))
  } else {
    auto bits = to_word(value);
    if constexpr (one_of<Number, pack<binary16, 2>>) {
      ATOMSPAN_PTX_UPDATE(".add.noftz.f16x2", "r", bits)
    } else {
      ATOMSPAN_PTX_UPDATE(".add.noftz.bf16x2", "r", bits)
    }
    value = detail::bit_cast<Number>(bits);
  }
  return value;
}
// clang-format on

/// ptxas expands a lone 16-bit add into a loop. In shared memory that loop beats ours.
template <class Op, class Number>
concept shared_only = one_of<Op, add_op> &&
                      (one_of<Number, binary16> || (one_of<Number, brain16> && architecture >= 90));

/// A 64-bit add to a shared address is a loop, but Hopper does it natively for a generic one.
template <class Op, class Number>
concept adds_faster_generically =
    one_of<Op, add_op> && integer<Number> && sizeof(Number) == 8 && architecture >= 90;

/// For any other update of shared memory, ptxas writes a loop.
template <class Op, class Number>
inline constexpr bool has_shared_instruction =
    (integer_instruction<Op, Number> && sizeof(Number) == 4) || adds_faster_generically<Op, Number>;

/// For any address and operand. No other way need then be compiled.
template <class Op, class Number>
inline constexpr bool always_has_instruction =
    integer_instruction<Op, Number> || (one_of<Op, add_op> && add_instruction<Number> &&
                                        !one_of<Number, float> && !float_vector<Number>);

/// Float addition flushes subnormals everywhere but in shared memory, which has no vector form.
template <assume Assume, class Op, class Number>
ATOMSPAN_DEVICE bool suits(place at, Number operand) {
  constexpr bool may_flush = assumes<Assume, assume::no_subnormals>;
  if constexpr (one_of<Number, float>) {
    return may_flush || at.shared || survives_flushing(operand);
  } else if constexpr (float_vector<Number>) {
    return at.global && (may_flush || survives_flushing(operand));
  } else {
    return !shared_only<Op, Number> || at.shared;
  }
}

template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
ATOMSPAN_DEVICE bool try_instruction(const Op& /*op*/, Number* cell, Number operand,
                                     memory_order order, Number& previous) {
  if constexpr (has_instruction<Scope, Assume, Op, Number> || shared_only<Op, Number>) {
    place at = place_of(cell);
    if (!suits<Assume, Op>(at, operand)) return false;
    if constexpr (adds_faster_generically<Op, Number>) at.shared = false;
    previous = instruction<Scope, Result, Op>(at, operand, lower_seq_cst<Scope, Result>(order));
    return true;
  } else {
    return false;
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
