// The few AMD builtins that exist only on the GPU. The host pass needs only their names.
#pragma once

#include <atomspan/arch/hip/targets.hpp>
#include <atomspan/core/fault.hpp>
#include <atomspan/core/floats.hpp>
#include <atomspan/core/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

#if defined(__AMDGCN__)

template <class T>
using global_t = __attribute__((address_space(1))) T;
template <class T>
using shared_t = __attribute__((address_space(3))) T;

ATOMSPAN_DEVICE bool is_shared(const void* address) {
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)address);
}

ATOMSPAN_DEVICE bool is_private(const void* address) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)address);
}

__attribute__((device, error("atomspan: atomics on gfx12 need clang 19 or ROCm 6.4, since "
                             "older compilers drop their scopes"))) void
refuse_compiler();

// clang 15 takes only literals here.
#define ATOMSPAN_HIP_FENCE(scope)                                                      \
  if (order == memory_order::acquire) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope); \
  if (order == memory_order::release) __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope); \
  if (order == memory_order::acq_rel) __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, scope); \
  if (order == memory_order::seq_cst) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope)

/// Unlike an order on the operation itself, this orders shared and global memory together.
template <thread_scope Scope>
ATOMSPAN_DEVICE void fence(memory_order order) {
  if constexpr (on<family::rdna4> && __clang_major__ < 19) {
    refuse_compiler();  // every access comes by here, the relaxed ones too
  } else if constexpr (Scope == thread_scope::thread) {
    ATOMSPAN_HIP_FENCE("singlethread");
  } else if constexpr (Scope == thread_scope::warp) {
    ATOMSPAN_HIP_FENCE("wavefront");
  } else if constexpr (Scope == thread_scope::block) {
    ATOMSPAN_HIP_FENCE("workgroup");
  } else if constexpr (Scope <= thread_scope::device) {
    ATOMSPAN_HIP_FENCE("agent");
  } else {
    ATOMSPAN_HIP_FENCE("");
  }
}
#undef ATOMSPAN_HIP_FENCE

ATOMSPAN_DEVICE void doze() { __builtin_amdgcn_s_sleep(8); }

ATOMSPAN_DEVICE grid_position position() {
  return {{__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
           __builtin_amdgcn_workgroup_id_z()},
          {__builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
           __builtin_amdgcn_workitem_id_z()}};
}

#else

template <class T>
using global_t = T;
template <class T>
using shared_t = T;

__attribute__((device)) bool is_shared(const void* address);
__attribute__((device)) bool is_private(const void* address);
template <thread_scope Scope>
__attribute__((device)) void fence(memory_order order);
__attribute__((device)) void doze();
__attribute__((device)) grid_position position();

#endif

template <thread_scope Scope>
inline constexpr int builtin_scope = Scope == thread_scope::thread   ? 1
                                     : Scope == thread_scope::warp   ? 2
                                     : Scope == thread_scope::block  ? 3
                                     : Scope <= thread_scope::device ? 4
                                                                     : 5;

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
