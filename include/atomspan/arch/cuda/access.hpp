// NVIDIA's load, store and compare-and-swap.
#pragma once

#include <atomspan/arch/cuda/fence.hpp>
#include <atomspan/arch/cuda/wide.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

inline constexpr lib::size_t narrowest_update = 4;
// No slower than device scope, at which a managed page may be updated over the bus, in two steps.
inline constexpr thread_scope neighbour_scope = thread_scope::system;

/// PTX has no 8-bit registers.
template <class Word>
using register_for = lib::conditional_t<sizeof(Word) == 8, unsigned long long, unsigned>;

template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE Word load(const Word* word, memory_order order) {
  order = lower_seq_cst<Scope, result::wanted>(order);
  const place at = place_of(word);
  if constexpr (sizeof(Word) == 16) {
    return detail::bit_cast<Word>(load_wide<Scope>(at, order));
  } else {
    register_for<Word> value = 0;
    if constexpr (sizeof(Word) == 1) {
      ATOMSPAN_PTX_LOAD("ld", ".u8 %0, [%1];", "=r"(value) : "l"(address))
    } else if constexpr (sizeof(Word) == 2) {
      ATOMSPAN_PTX_LOAD("ld", ".u16 %0, [%1];", "=r"(value) : "l"(address))
    } else if constexpr (sizeof(Word) == 4) {
      ATOMSPAN_PTX_LOAD("ld", ".u32 %0, [%1];", "=r"(value) : "l"(address))
    } else {
      ATOMSPAN_PTX_LOAD("ld", ".u64 %0, [%1];", "=l"(value) : "l"(address))
    }
    return static_cast<Word>(value);
  }
}

template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE void store(Word* word, Word value, memory_order order) {
  order = lower_seq_cst<Scope, result::unused>(order);
  const place at = place_of(word);
  if constexpr (sizeof(Word) == 1) {
    ATOMSPAN_PTX_STORE("st", ".u8 [%0], %1;", : "l"(address), "r"(unsigned{value}))
  } else if constexpr (sizeof(Word) == 2) {
    ATOMSPAN_PTX_STORE("st", ".u16 [%0], %1;", : "l"(address), "h"(value))
  } else if constexpr (sizeof(Word) == 4) {
    ATOMSPAN_PTX_STORE("st", ".u32 [%0], %1;", : "l"(address), "r"(value))
  } else if constexpr (sizeof(Word) == 8) {
    ATOMSPAN_PTX_STORE("st", ".u64 [%0], %1;", : "l"(address), "l"(value))
  } else {
    store_wide<Scope>(at, detail::bit_cast<halves>(value), order);
  }
}

/// Returns what it found.
template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE Word compare_exchange(Word* word, Word expected, Word desired, memory_order order) {
  order = lower_seq_cst<Scope, result::wanted>(order);
  const place at = place_of(word);
  Word found = 0;
  if constexpr (sizeof(Word) == 4) {
    ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED, "atom", ".cas.b32 %0, [%1], %2, %3;",
                         "=r"(found) : "l"(address), "r"(expected), "r"(desired))
  } else if constexpr (sizeof(Word) == 8) {
    ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED, "atom", ".cas.b64 %0, [%1], %2, %3;",
                         "=l"(found) : "l"(address), "l"(expected), "l"(desired))
  } else {
    found = detail::bit_cast<Word>(compare_exchange_wide<Scope>(
        at, detail::bit_cast<halves>(expected), detail::bit_cast<halves>(desired), order));
  }
  return found;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
