// A fault in a HIP kernel traps. It prints only on request: printf costs registers there, and
// keeps a kernel from launching on a platform without PCIe atomics.
#pragma once

#include <atomspan/arch/hip/core.hpp>

#if defined(ATOMSPAN_HIP_PRINT_FAULTS) && ATOMSPAN_HAS_HOST
#include <hip/hip_runtime.h>
#endif

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

ATOMSPAN_DEVICE void pretend_to_use([[maybe_unused]] unsigned value) {
#if defined(__AMDGCN__)
  asm volatile("" ::"v"(value));
#endif
}

#if defined(ATOMSPAN_HIP_PRINT_FAULTS)
__attribute__((device, noinline)) inline void print_once(fault what) {
  enum : unsigned { silent, printing, printed };
  static unsigned state = silent;
  constexpr auto device = thread_scope::device;
  // Printing and waiting share one loop body, so no lane waits on another of its wavefront.
  do {
    if (compare_exchange<device, unsigned>(&state, silent, printing, memory_order::relaxed) ==
        silent) {
      const grid_position at = position();
      printf(fault_format(what.kind), what.value, what.axis, what.size);
      printf(ATOMSPAN_GRID_FORMAT "\n", at.block[0], at.block[1], at.block[2], at.thread[0],
             at.thread[1], at.thread[2]);
      store<device, unsigned>(&state, printed, memory_order::release);
    }
    __builtin_amdgcn_wave_barrier();
    doze();
  } while (load<device>(&state, memory_order::relaxed) != printed);
}
#else
ATOMSPAN_DEVICE void print_once(fault /*what*/) {}
#endif

[[noreturn]] ATOMSPAN_DEVICE void fail(fault what) {
  print_once(what);
  __builtin_trap();
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
