// The updates that NVIDIA has instructions for. ptxas makes a reduction of any whose result is
// unused, but only in a kernel without fences, so store_x asks for one by name.
#pragma once

#include <atomspan/backend/cuda/core.hpp>
#include <atomspan/detail/operations.hpp>

namespace atomspan::detail::cuda_backend {

inline constexpr bool has_integer_extremum = true;

template <class Op, class N>
concept integer_instruction =
    integer<N> && (((sizeof(N) == 4 || sizeof(N) == 8) &&
                    (one_of<Op, add_op, exchange_op> || bitwise<Op> || extremum<Op>)) ||
                   (one_of<N, unsigned> && one_of<Op, increment_op, decrement_op>) ||
                   (sizeof(N) == 16 && widest_update == 16 && one_of<Op, exchange_op>));

template <class N>
concept float_vector = one_of<N, pack<float, 2>, pack<float, 4>>;

template <class N>
concept add_instruction = one_of<N, float, double, pack<binary16, 2>> ||
                          (architecture >= 90 && (one_of<N, pack<brain16, 2>> || float_vector<N>));

template <thread_scope Scope, assume Assume, class Op, class N>
inline constexpr bool has_instruction =
    integer_instruction<Op, N> || (one_of<Op, add_op> && add_instruction<N>);

// clang-format off
#define ATOMSPAN_PTX_INTEGER(name)                                                 \
  if constexpr (sizeof(N) == 4) { ATOMSPAN_PTX_UPDATE(name "32", "r", bits) } else { \
    ATOMSPAN_PTX_UPDATE(name "64", "l", bits) }

template <thread_scope Scope, result Result, class Op, integer N>
ATOMSPAN_DEVICE N instruction(place at, N operand, memory_order order) {
  auto bits = to_word(operand);
  if constexpr (sizeof(N) == 16) {
    bits = to_word(exchange_wide<Scope>(at, detail::bit_cast<halves>(bits), order));
  } else if constexpr (one_of<Op, add_op>) { ATOMSPAN_PTX_INTEGER(".add.u")
  } else if constexpr (one_of<Op, and_op>) { ATOMSPAN_PTX_INTEGER(".and.b")
  } else if constexpr (one_of<Op, or_op>) { ATOMSPAN_PTX_INTEGER(".or.b")
  } else if constexpr (one_of<Op, xor_op>) { ATOMSPAN_PTX_INTEGER(".xor.b")
  } else if constexpr (one_of<Op, exchange_op> && sizeof(N) == 4) { ATOMSPAN_PTX_ATOM(".exch.b32", "r", bits)
  } else if constexpr (one_of<Op, exchange_op>) { ATOMSPAN_PTX_ATOM(".exch.b64", "l", bits)
  } else if constexpr (one_of<Op, increment_op>) { ATOMSPAN_PTX_UPDATE(".inc.u32", "r", bits)
  } else if constexpr (one_of<Op, decrement_op>) { ATOMSPAN_PTX_UPDATE(".dec.u32", "r", bits)
  } else if constexpr (Op::greatest && signed_integer<N>) { ATOMSPAN_PTX_INTEGER(".max.s")
  } else if constexpr (Op::greatest) { ATOMSPAN_PTX_INTEGER(".max.u")
  } else if constexpr (signed_integer<N>) { ATOMSPAN_PTX_INTEGER(".min.s")
  } else { ATOMSPAN_PTX_INTEGER(".min.u")
  }
  return static_cast<N>(bits);
}
#undef ATOMSPAN_PTX_INTEGER

template <thread_scope Scope, result Result, class Op, class N>
ATOMSPAN_DEVICE N instruction(place at, N value, memory_order order) {
  if constexpr (one_of<N, float>) {
    ATOMSPAN_PTX_UPDATE(".add.f32", "f", value)
  } else if constexpr (one_of<N, double>) {
    ATOMSPAN_PTX_UPDATE(".add.f64", "d", value)
  } else if constexpr (one_of<N, binary16>) {
    ATOMSPAN_PTX_UPDATE(".add.noftz.f16", "h", value.bits)
  } else if constexpr (one_of<N, brain16>) {
    ATOMSPAN_PTX_UPDATE(".add.noftz.bf16", "h", value.bits)
  } else if constexpr (one_of<N, pack<float, 2>>) {
    ATOMSPAN_PTX_WRITE(ATOMSPAN_PTX_SCOPED, "red", ".global.add.v2.f32 [%0], {%1, %2};",
                       : "l"(at.address), "f"(value.lane[0]), "f"(value.lane[1]))
  } else if constexpr (one_of<N, pack<float, 4>>) {
    ATOMSPAN_PTX_WRITE(ATOMSPAN_PTX_SCOPED, "red", ".global.add.v4.f32 [%0], {%1, %2, %3, %4};",
                       : "l"(at.address), "f"(value.lane[0]), "f"(value.lane[1]),
                         "f"(value.lane[2]), "f"(value.lane[3]))
  } else {
    auto bits = to_word(value);
    if constexpr (one_of<N, pack<binary16, 2>>) {
      ATOMSPAN_PTX_UPDATE(".add.noftz.f16x2", "r", bits)
    } else {
      ATOMSPAN_PTX_UPDATE(".add.noftz.bf16x2", "r", bits)
    }
    value = detail::bit_cast<N>(bits);
  }
  return value;
}
// clang-format on

/// ptxas expands a lone 16-bit add into a loop. In shared memory that loop beats ours.
template <class Op, class N>
concept shared_only = one_of<Op, add_op> &&
                      (one_of<N, binary16> || (one_of<N, brain16> && architecture >= 90));

/// A 64-bit add to a shared address is a loop, but Hopper does it natively for a generic one.
template <class Op, class N>
concept adds_faster_generically =
    one_of<Op, add_op> && integer<N> && sizeof(N) == 8 && architecture >= 90;

/// Float addition flushes subnormals everywhere but in shared memory, which has no vector form.
template <assume Assume, class Op, class N>
ATOMSPAN_DEVICE bool suits(space where, N operand) {
  constexpr bool may_flush = assumes<Assume, assume::no_subnormals>;
  if constexpr (one_of<N, float>) {
    return may_flush || where == space::shared || survives_flushing(operand);
  } else if constexpr (float_vector<N>) {
    bool exact = true;
    for (const float lane : operand.lane) exact &= survives_flushing(lane);
    return where == space::global && (may_flush || exact);
  } else {
    return !shared_only<Op, N> || where == space::shared;
  }
}

template <thread_scope Scope, assume Assume, result Result, class Op, class N>
ATOMSPAN_DEVICE bool try_instruction(const Op& /*op*/, N* cell, N operand, memory_order order,
                                     N& previous) {
  if constexpr (has_instruction<Scope, Assume, Op, N> || shared_only<Op, N>) {
    place at = place_of(cell);
    if (!suits<Assume, Op>(at.where, operand)) return false;
    if constexpr (adds_faster_generically<Op, N>) {
      if (at.where == space::shared) at = generic_place(cell);
    }
    previous = instruction<Scope, Result, Op>(at, operand, lower_seq_cst<Scope, Result>(order));
    return true;
  } else {
    return false;
  }
}

}  // namespace atomspan::detail::cuda_backend
