// How each clang is made to emit an AMD instruction. Whether one is safe is decided elsewhere.
#pragma once

#include <atomspan/arch/hip/machine.hpp>
#include <atomspan/arch/hip/targets.hpp>

// Without these promises, a newer clang may turn the instruction into a loop of its own.
#if __has_extension(clang_atomic_attributes) || __clang_major__ >= 21
#define ATOMSPAN_AS_WRITTEN \
  [[clang::atomic(no_remote_memory, no_fine_grained_memory, ignore_denormal_mode)]]
#else
#define ATOMSPAN_AS_WRITTEN
#endif

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

#if defined(__AMDGCN__)
// The scope must be a literal here. The instruction is the same at every scope up to the device's.
template <class Op, class Cell, class Number>
ATOMSPAN_DEVICE Number counting_instruction(Cell* cell, Number limit) {
  constexpr bool up = one_of<Op, increment_op>;
  ATOMSPAN_AS_WRITTEN {
#if __has_builtin(__scoped_atomic_fetch_uinc)  // the older builtins ignore the promises
    return up ? __scoped_atomic_fetch_uinc(cell, limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
              : __scoped_atomic_fetch_udec(cell, limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
#else
    auto* const word =
        (lib::conditional_t<sizeof(Number) == 4, __UINT32_TYPE__, __UINT64_TYPE__>*)cell;
    if constexpr (sizeof(Number) == 4) {
      return up ? __builtin_amdgcn_atomic_inc32(word, limit, __ATOMIC_RELAXED, "agent")
                : __builtin_amdgcn_atomic_dec32(word, limit, __ATOMIC_RELAXED, "agent");
    } else {
      return up ? __builtin_amdgcn_atomic_inc64(word, limit, __ATOMIC_RELAXED, "agent")
                : __builtin_amdgcn_atomic_dec64(word, limit, __ATOMIC_RELAXED, "agent");
    }
#endif
  }
}
#else
template <class Op, class Cell, class Number>
Number counting_instruction(Cell* cell, Number limit);
#endif

/// Through clang's own builtins. `Cell` is Number in its address space.
template <thread_scope Scope, class Op, class Cell, class Number>
ATOMSPAN_DEVICE Number builtin_instruction(Cell* cell, Number value) {
  constexpr int scope = builtin_scope<Scope>;
  ATOMSPAN_AS_WRITTEN {
    if constexpr (one_of<Op, add_op>) {
      if constexpr (integer<Number>) {
        // clang makes a subtraction of a negated operand, and an `or` of zero. PCIe carries
        // neither.
        if (!__builtin_constant_p(value) || static_cast<signed_word_t<Number>>(value) <= 0)
          ATOMSPAN_HIDE(value);
      }
      return __hip_atomic_fetch_add(cell, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (one_of<Op, exchange_op>) {
      return __hip_atomic_exchange(cell, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (one_of<Op, and_op>) {
      return __hip_atomic_fetch_and(cell, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (one_of<Op, or_op>) {
      return __hip_atomic_fetch_or(cell, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (one_of<Op, xor_op>) {
      return __hip_atomic_fetch_xor(cell, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (!extremum<Op>) {
      return counting_instruction<Op>(cell, value);
    } else if constexpr (Op::greatest) {
      return __hip_atomic_fetch_max(cell, value, __ATOMIC_RELAXED, scope);
    } else {
      return __hip_atomic_fetch_min(cell, value, __ATOMIC_RELAXED, scope);
    }
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
