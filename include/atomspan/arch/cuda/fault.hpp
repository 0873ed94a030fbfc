// A fault in a CUDA kernel prints one line and traps.
#pragma once

#include <atomspan/core/fault.hpp>

#if ATOMSPAN_HAS_HOST
#include <cstdio>
#endif

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// An empty asm would keep the value through nvcc, but not through ptxas.
ATOMSPAN_DEVICE void pretend_to_use(unsigned value) { __nanosleep(value); }

ATOMSPAN_DEVICE grid_position position() {
  return {{blockIdx.x, blockIdx.y, blockIdx.z}, {threadIdx.x, threadIdx.y, threadIdx.z}};
}

inline __device__ __noinline__ void print_and_trap(fault_kind kind, int axis, long long value,
                                                   long long size) {
  enum : unsigned { silent, printing, printed };
  static unsigned state = silent;
  if (atomicCAS(&state, silent, printing) == silent) {
    printf(fault_format(kind), value, axis, size);
    printf(ATOMSPAN_GRID_FORMAT "\n", blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,
           threadIdx.z);
    atomicExch(&state, printed);
  }
  // Any thread's trap would cut the message short.
  while (atomicOr(&state, 0) != printed) __nanosleep(10000);
  __trap();
}

[[noreturn]] ATOMSPAN_DEVICE void fail(fault what) {
  print_and_trap(what.kind, what.axis, what.value, what.size);
  // ptxas lets calls and traps fall through. This tells it that no register need outlive the call.
  asm volatile("exit;");
  __builtin_unreachable();
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
