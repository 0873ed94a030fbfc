// The CPU's core: load, store, compare-and-swap and fence, on the compiler's builtins.
#pragma once

#include <time.h>  // NOLINT(modernize-deprecated-headers): nanosleep is POSIX, and <thread> is slow to parse

#include <atomspan/core/bits.hpp>
#include <atomspan/core/memory_model.hpp>

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Watomic-alignment"  // 16 bytes go to libatomic by design
#endif

namespace ATOMSPAN_NAMESPACE::detail::host_backend {

inline constexpr lib::size_t narrowest_update = 1;
inline constexpr lib::size_t widest_update = 16;
inline constexpr thread_scope neighbour_scope = thread_scope::system;

constexpr bool is_private(const void* /*address*/) { return false; }
constexpr bool is_shared(const void* /*address*/) { return false; }
using detail::read_own;
using detail::write_own;

constexpr int builtin_order(memory_order order) {
  if (order == memory_order::relaxed) return __ATOMIC_RELAXED;
  if (order == memory_order::acquire) return __ATOMIC_ACQUIRE;
  if (order == memory_order::release) return __ATOMIC_RELEASE;
  return order == memory_order::acq_rel ? __ATOMIC_ACQ_REL : __ATOMIC_SEQ_CST;
}

template <thread_scope Scope, class Word>
inline Word load(const Word* word, memory_order order) {
  return __atomic_load_n(word, builtin_order(order));
}

template <thread_scope Scope, class Word>
inline void store(Word* word, Word value, memory_order order) {
  __atomic_store_n(word, value, builtin_order(order));
}

/// Returns what it found.
template <thread_scope Scope, class Word>
inline Word compare_exchange(Word* word, Word expected, Word desired, memory_order order) {
  __atomic_compare_exchange_n(word, &expected, desired, false, builtin_order(order),
                              builtin_order(for_read(order)));
  return expected;
}

template <thread_scope Scope>
inline void fence(memory_order order) {
  __atomic_thread_fence(builtin_order(order));
}

// An ordered compare-and-swap costs no more than fences here, and ThreadSanitizer understands it.
template <thread_scope Scope>
inline memory_order begin_steps(memory_order order) {
  return order;
}

template <thread_scope Scope>
inline void end_steps(memory_order /*order*/) {}

using back_off = void;

/// With 0, an exact sum always reads its word back, which costs a CPU less than a random number.
inline unsigned draw_lot() { return 0; }

/// Between the polls of a wait: spins at first, then sleeps for 1 to 256 microseconds.
inline void pause(unsigned polls) {
  constexpr unsigned spins = 1024;
  if (polls < spins) return;
  const timespec delay{0, 1000L << (polls - spins < 8 ? polls - spins : 8)};
  nanosleep(&delay, nullptr);
}

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend

#if defined(__clang__)
#pragma clang diagnostic pop
#endif
