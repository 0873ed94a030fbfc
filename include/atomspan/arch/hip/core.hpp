// AMD's core: load, store, compare-and-swap and fence. Every access is relaxed, between fences.
#pragma once

#include <atomspan/arch/gpu/steps.hpp>
#include <atomspan/arch/hip/machine.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

inline constexpr lib::size_t narrowest_update = 4;
inline constexpr lib::size_t widest_update = 8;
// The widest that costs no instruction: at system scope, these targets too would need loops.
inline constexpr thread_scope neighbour_scope =
    never_drops ? thread_scope::device : thread_scope::system;

using detail::read_own;
using detail::write_own;

// The error fires only if a kernel reaches the call, so host code is left alone.
__attribute__((device,
               error("atomspan: 16-byte atomics need sm_90 or the host; AMD GPUs have none"))) void
refuse_16_bytes();

template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE Word load(const Word* word, memory_order order) {
  Word value = 0;
  begin_steps<Scope>(order);
  if constexpr (sizeof(Word) > widest_update) {
    refuse_16_bytes();
  } else {
    value = __hip_atomic_load(word, __ATOMIC_RELAXED, builtin_scope<Scope>);
  }
  end_steps<Scope>(order);
  return value;
}

template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE void store(Word* word, Word value, memory_order order) {
  begin_steps<Scope>(order);
  if constexpr (sizeof(Word) > widest_update) {
    refuse_16_bytes();
  } else {
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, builtin_scope<Scope>);
  }
}

/// Returns what it found.
template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE Word compare_exchange(Word* word, Word expected, Word desired, memory_order order) {
  begin_steps<Scope>(order);
  if constexpr (sizeof(Word) > widest_update) {
    refuse_16_bytes();
  } else {
    __hip_atomic_compare_exchange_strong(word, &expected, desired, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED, builtin_scope<Scope>);
  }
  end_steps<Scope>(order);
  return expected;
}

using back_off = void;

ATOMSPAN_DEVICE unsigned draw_lot() {
  return static_cast<unsigned>(__builtin_readcyclecounter()) * 0x9e3779b1U;
}

ATOMSPAN_DEVICE void pause(unsigned polls) {
  constexpr unsigned spins = 8;
  if (polls >= spins) doze();
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
