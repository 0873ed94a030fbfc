// The gate to a back end's own instructions. ATOMSPAN_NO_NATIVE closes it, so that the tests can
// run everything through the derived paths.
#pragma once

#include <atomspan/core/memory_model.hpp>
#include ATOMSPAN_PLATFORM_ARCH(native.hpp)
#include ATOMSPAN_TARGET_ARCH(native.hpp)

namespace ATOMSPAN_NAMESPACE::detail {

#if defined(ATOMSPAN_NO_NATIVE)
inline constexpr bool use_native = false;
#else
inline constexpr bool use_native = true;
#endif

/// Whether one instruction does Op on a Number in global memory.
template <thread_scope Scope, assume Assume, class Op, class Number>
inline constexpr bool has_native = use_native && target::has_instruction<Scope, Assume, Op, Number>;

/// Does the update if an instruction gives the right answer for this address and operand.
template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
ATOMSPAN_FUNCTION bool try_native(Op op, Number* cell, Number operand, memory_order order,
                                  Number& previous) {
  if constexpr (use_native) {
    return target::try_instruction<Scope, Assume, Result>(op, cell, operand, order, previous);
  } else {
    return false;
  }
}

/// How the steps of an update that takes several are ordered. On a GPU they are relaxed, with
/// fences round them all.
struct steps {
  memory_order order;
  bool must_write;  // an ordered update writes even when it changes nothing
};

}  // namespace ATOMSPAN_NAMESPACE::detail
