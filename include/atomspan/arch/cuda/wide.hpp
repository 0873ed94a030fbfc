// NVIDIA's 16-byte load, store, exchange and compare-and-swap.
#pragma once

#include <atomspan/arch/cuda/ptx.hpp>

// Never defined: only a kernel that reaches it fails to build, and host code is left alone.
extern "C" __device__ void atomspan_16_byte_atomics_need_sm_90_and_cuda_12_4_or_the_host();

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

// CUDA 12.3 has these instructions too, but not at system scope, which is the default.
inline constexpr lib::size_t widest_update = architecture >= 90 && toolkit >= 1204 ? 16 : 8;

struct halves {
  unsigned long long low;
  unsigned long long high;
};

template <thread_scope Scope>
ATOMSPAN_DEVICE halves load_wide(place at, memory_order order) {
  halves value{};
  if constexpr (widest_update == 16) {
    ATOMSPAN_PTX_LOAD("{.reg .b128 v; ld", ".b128 v, [%2]; mov.b128 {%0, %1}, v;}", "=l"(value.low),
                      "=l"(value.high) : "l"(address))
  } else {
    atomspan_16_byte_atomics_need_sm_90_and_cuda_12_4_or_the_host();
  }
  return value;
}

template <thread_scope Scope>
ATOMSPAN_DEVICE void store_wide(place at, halves value, memory_order order) {
  if constexpr (widest_update == 16) {
    ATOMSPAN_PTX_STORE("{.reg .b128 v; mov.b128 v, {%1, %2}; st", ".b128 [%0], v;}", : "l"(address),
                       "l"(value.low), "l"(value.high))
  } else {
    atomspan_16_byte_atomics_need_sm_90_and_cuda_12_4_or_the_host();
  }
}

template <thread_scope Scope>
ATOMSPAN_DEVICE halves exchange_wide(place at, halves value, memory_order order) {
  ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED, "{.reg .b128 v; mov.b128 v, {%0, %1}; atom",
                       ".exch.b128 v, [%2], v; mov.b128 {%0, %1}, v;}", "+l"(value.low),
                       "+l"(value.high) : "l"(address))
  return value;
}

template <thread_scope Scope>
ATOMSPAN_DEVICE halves compare_exchange_wide(place at, halves expected, halves desired,
                                             memory_order order) {
  if constexpr (widest_update == 16) {
    ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED,
                         "{.reg .b128 e, d; mov.b128 e, {%0, %1}; mov.b128 d, {%3, %4}; atom",
                         ".cas.b128 e, [%2], e, d; mov.b128 {%0, %1}, e;}", "+l"(expected.low),
                         "+l"(expected.high) : "l"(address), "l"(desired.low), "l"(desired.high))
  } else {
    atomspan_16_byte_atomics_need_sm_90_and_cuda_12_4_or_the_host();
  }
  return expected;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
