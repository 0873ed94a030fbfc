// On either GPU, the steps of an ordered update are relaxed, with fences round them all.
#pragma once

#include <atomspan/core/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// Each vendor's back end defines it.
template <thread_scope Scope>
ATOMSPAN_DEVICE void fence(memory_order order);

template <thread_scope Scope>
ATOMSPAN_DEVICE memory_order begin_steps(memory_order order) {
  fence<Scope>(for_write(order));
  return memory_order::relaxed;
}

template <thread_scope Scope>
ATOMSPAN_DEVICE void end_steps(memory_order order) {
  if (acquires(order)) fence<Scope>(memory_order::acquire);
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
