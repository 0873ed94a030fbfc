// NVIDIA's load, store and compare-and-swap.
#pragma once

#include <atomspan/backend/cuda/fence.hpp>
#include <atomspan/backend/cuda/wide.hpp>

namespace atomspan::detail::cuda_backend {

inline constexpr lib::size_t narrowest_update = 4;

ATOMSPAN_DEVICE bool is_private(const void* address) { return __isLocal(address) != 0; }

/// PTX has no 8-bit registers.
template <class W>
using register_for = lib::conditional_t<sizeof(W) == 8, unsigned long long, unsigned>;

template <thread_scope Scope, class W>
ATOMSPAN_DEVICE W load(const W* word, memory_order order) {
  order = lower_seq_cst<Scope, result::wanted>(order);
  const place at = place_of(word);
  if constexpr (sizeof(W) == 16) {
    return detail::bit_cast<W>(load_wide<Scope>(at, order));
  } else {
    register_for<W> value = 0;
    if constexpr (sizeof(W) == 1) {
      ATOMSPAN_PTX_LOAD("ld", ".u8 %0, [%1];", "=r"(value) : "l"(at.address))
    } else if constexpr (sizeof(W) == 2) {
      ATOMSPAN_PTX_LOAD("ld", ".u16 %0, [%1];", "=r"(value) : "l"(at.address))
    } else if constexpr (sizeof(W) == 4) {
      ATOMSPAN_PTX_LOAD("ld", ".u32 %0, [%1];", "=r"(value) : "l"(at.address))
    } else {
      ATOMSPAN_PTX_LOAD("ld", ".u64 %0, [%1];", "=l"(value) : "l"(at.address))
    }
    return static_cast<W>(value);
  }
}

template <thread_scope Scope, class W>
ATOMSPAN_DEVICE void store(W* word, W value, memory_order order) {
  order = lower_seq_cst<Scope, result::unused>(order);
  const place at = place_of(word);
  if constexpr (sizeof(W) == 1) {
    ATOMSPAN_PTX_STORE("st", ".u8 [%0], %1;", : "l"(at.address), "r"(unsigned{value}))
  } else if constexpr (sizeof(W) == 2) {
    ATOMSPAN_PTX_STORE("st", ".u16 [%0], %1;", : "l"(at.address), "h"(value))
  } else if constexpr (sizeof(W) == 4) {
    ATOMSPAN_PTX_STORE("st", ".u32 [%0], %1;", : "l"(at.address), "r"(value))
  } else if constexpr (sizeof(W) == 8) {
    ATOMSPAN_PTX_STORE("st", ".u64 [%0], %1;", : "l"(at.address), "l"(value))
  } else {
    store_wide<Scope>(at, detail::bit_cast<halves>(value), order);
  }
}

/// Returns what it found.
template <thread_scope Scope, class W>
ATOMSPAN_DEVICE W compare_exchange(W* word, W expected, W desired, memory_order order) {
  order = lower_seq_cst<Scope, result::wanted>(order);
  const place at = place_of(word);
  W found = 0;
  if constexpr (sizeof(W) == 4) {
    ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED, "atom", ".cas.b32 %0, [%1], %2, %3;",
                         "=r"(found) : "l"(at.address), "r"(expected), "r"(desired))
  } else if constexpr (sizeof(W) == 8) {
    ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED, "atom", ".cas.b64 %0, [%1], %2, %3;",
                         "=l"(found) : "l"(at.address), "l"(expected), "l"(desired))
  } else {
    found = detail::bit_cast<W>(compare_exchange_wide<Scope>(
        at, detail::bit_cast<halves>(expected), detail::bit_cast<halves>(desired), order));
  }
  return found;
}

}  // namespace atomspan::detail::cuda_backend
