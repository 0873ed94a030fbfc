// Included before all else, this makes a host compiler pass for HIP's device compiler, so that the
// library takes its AMD paths unchanged. The build defines the target, as in __gfx90a__.
#pragma once

#include <cstdio>

#include "tests/executor/instructions.hpp"
#include "tests/executor/lane_calls.hpp"

#define ON_EXECUTOR 1

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __HIP__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __AMDGCN__ 1
#if !defined(__clang__)
#define __clang_major__ 23
#if !defined(__has_extension)
#define __has_extension(name) 0
#endif
#endif

#define __builtin_trap() ::executor::fail("a trap")
#define __builtin_readcyclecounter() ::executor::cycles()
#define __builtin_canonicalizef(value) \
  (::executor::settings().flushes ? ::executor::flushed(value) : (value))

#define __builtin_amdgcn_is_shared(address) ::executor::is_shared((const void*)(address))
#define __builtin_amdgcn_is_private(address) ::executor::is_private((std::uintptr_t)(address))
#define __builtin_amdgcn_fence(order, scope) ::std::atomic_signal_fence(::std::memory_order_seq_cst)
#define __builtin_amdgcn_wave_barrier() ::executor::meet_from(std::source_location::current())
#define __builtin_amdgcn_uicmp(value, zero, not_equal) \
  ::executor::call_from(std::source_location::current(), value, ::executor::lane_call::vote)
#define __builtin_amdgcn_ds_bpermute(offset, value)                                    \
  ::executor::call_from(std::source_location::current(), static_cast<unsigned>(value), \
                        (offset) / 4 & static_cast<int>(::executor::settings().lanes - 1))
#define __builtin_amdgcn_mbcnt_lo(all, base) 0
#define __builtin_amdgcn_mbcnt_hi(all, base) ::executor::here().lane
#define __builtin_amdgcn_s_sleep(cycles) ::executor::doze()
#define __builtin_amdgcn_workgroup_id_x() ::executor::here().block.x
#define __builtin_amdgcn_workgroup_id_y() ::executor::here().block.y
#define __builtin_amdgcn_workgroup_id_z() ::executor::here().block.z
#define __builtin_amdgcn_workitem_id_x() ::executor::here().thread.x
#define __builtin_amdgcn_workitem_id_y() ::executor::here().thread.y
#define __builtin_amdgcn_workitem_id_z() ::executor::here().thread.z

// The cast drops an address space.
#define EXECUTOR_INTEGER(op, cell, value, scope) \
  ::executor::integer_instruction<::executor::integer_op::op>((void*)(cell), value, scope)

// clang-format off
#define __hip_atomic_load(cell, order, scope) ::executor::load(cell)
#define __hip_atomic_compare_exchange_strong(cell, expected, desired, order, failure, scope) \
  ::executor::compare_and_swap(cell, expected, desired, scope)
#define __hip_atomic_store(cell, value, order, scope) EXECUTOR_INTEGER(swap, cell, value, scope)
#define __hip_atomic_exchange(cell, value, order, scope) EXECUTOR_INTEGER(swap, cell, value, scope)
#define __hip_atomic_fetch_add(cell, value, order, scope) EXECUTOR_INTEGER(add, cell, value, scope)
#define __hip_atomic_fetch_and(cell, value, order, scope) EXECUTOR_INTEGER(bit_and, cell, value, scope)
#define __hip_atomic_fetch_or(cell, value, order, scope) EXECUTOR_INTEGER(bit_or, cell, value, scope)
#define __hip_atomic_fetch_xor(cell, value, order, scope) EXECUTOR_INTEGER(bit_xor, cell, value, scope)
#define __hip_atomic_fetch_min(cell, value, order, scope) EXECUTOR_INTEGER(min, cell, value, scope)
#define __hip_atomic_fetch_max(cell, value, order, scope) EXECUTOR_INTEGER(max, cell, value, scope)
#define __scoped_atomic_fetch_uinc(cell, limit, order, scope) EXECUTOR_INTEGER(increment, cell, limit, ::executor::device_scope)
#define __scoped_atomic_fetch_udec(cell, limit, order, scope) EXECUTOR_INTEGER(decrement, cell, limit, ::executor::device_scope)
#define __builtin_amdgcn_atomic_inc32(cell, limit, order, scope) EXECUTOR_INTEGER(increment, cell, limit, ::executor::device_scope)
#define __builtin_amdgcn_atomic_inc64(cell, limit, order, scope) EXECUTOR_INTEGER(increment, cell, limit, ::executor::device_scope)
#define __builtin_amdgcn_atomic_dec32(cell, limit, order, scope) EXECUTOR_INTEGER(decrement, cell, limit, ::executor::device_scope)
#define __builtin_amdgcn_atomic_dec64(cell, limit, order, scope) EXECUTOR_INTEGER(decrement, cell, limit, ::executor::device_scope)
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)
