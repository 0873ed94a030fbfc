// AMD's core: load, store, compare-and-swap and fence. Every access is relaxed, between fences.
#pragma once

#include <atomspan/backend/hip/machine.hpp>

namespace atomspan::detail::hip_backend {

inline constexpr lib::size_t narrowest_update = 4;
inline constexpr lib::size_t widest_update = 8;

// The error fires only if a kernel reaches the call, so host code is left alone.
#if defined(__HIP__)
__attribute__((device))
#endif
__attribute__((error("atomspan: 16-byte atomics need sm_90 or the host; AMD GPUs have none")))
void refuse_16_bytes();

template <thread_scope Scope>
ATOMSPAN_DEVICE memory_order begin_steps(memory_order order) {
  fence<Scope>(for_write(order));
  return memory_order::relaxed;
}

template <thread_scope Scope>
ATOMSPAN_DEVICE void end_steps(memory_order order) {
  if (acquires(order)) fence<Scope>(memory_order::acquire);
}

template <thread_scope Scope, class W>
ATOMSPAN_DEVICE W load(const W* word, memory_order order) {
  W value = 0;
  begin_steps<Scope>(order);
  if constexpr (sizeof(W) > widest_update) {
    refuse_16_bytes();
  } else {
    value = __hip_atomic_load(word, __ATOMIC_RELAXED, builtin_scope<Scope>);
  }
  end_steps<Scope>(order);
  return value;
}

template <thread_scope Scope, class W>
ATOMSPAN_DEVICE void store(W* word, W value, memory_order order) {
  begin_steps<Scope>(order);
  if constexpr (sizeof(W) > widest_update) {
    refuse_16_bytes();
  } else {
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, builtin_scope<Scope>);
  }
}

/// Returns what it found.
template <thread_scope Scope, class W>
ATOMSPAN_DEVICE W compare_exchange(W* word, W expected, W desired, memory_order order) {
  begin_steps<Scope>(order);
  if constexpr (sizeof(W) > widest_update) {
    refuse_16_bytes();
  } else {
    __hip_atomic_compare_exchange_strong(word, &expected, desired, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED, builtin_scope<Scope>);
  }
  end_steps<Scope>(order);
  return expected;
}

template <thread_scope Scope, class W, class Change>
ATOMSPAN_DEVICE bool ease_contention(W* /*word*/, W& /*seen*/, unsigned /*failures*/,
                                     const Change& /*change*/) {
  return false;
}

ATOMSPAN_DEVICE void pause(unsigned polls) {
  constexpr unsigned spins = 8;
  if (polls >= spins) doze();
}

}  // namespace atomspan::detail::hip_backend
