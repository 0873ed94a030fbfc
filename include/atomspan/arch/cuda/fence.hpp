// NVIDIA's fences.
#pragma once

#include <atomspan/arch/cuda/ptx.hpp>
#include <atomspan/arch/gpu/steps.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// Fences that only acquire or only release.
inline constexpr bool has_one_way_fences = architecture >= 90 && toolkit >= 1208;

template <thread_scope Scope>
ATOMSPAN_DEVICE void fence(memory_order order) {
  if (order == memory_order::relaxed) return;
  if (order == memory_order::seq_cst) {
    ATOMSPAN_PTX_SCOPED("fence.sc", ";", :)
  } else if (!has_one_way_fences || order == memory_order::acq_rel) {
    ATOMSPAN_PTX_SCOPED("fence.acq_rel", ";", :)
  } else if constexpr (has_one_way_fences) {
    if (order == memory_order::acquire) {
      ATOMSPAN_PTX_SCOPED("fence.acquire", ";", :)
    } else {
      ATOMSPAN_PTX_SCOPED("fence.release", ";", :)
    }
  }
}

/// PTX spells seq_cst as a fence and then a weaker instruction. Returns that instruction's order.
template <thread_scope Scope, result Result>
ATOMSPAN_DEVICE memory_order lower_seq_cst(memory_order order) {
  if (order != memory_order::seq_cst) return order;
  fence<Scope>(order);
  return Result == result::wanted ? memory_order::acquire : memory_order::relaxed;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
