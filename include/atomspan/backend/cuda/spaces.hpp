// Which address space a pointer is in, and its address there.
//
// nvcc may merge a pointer's conversions to the global and the local space, so that an update gets
// the wrong address. It converts for __cvta_generic_to_x, and for any plain access under a test of
// the space. So those two conversions, and every access, are inline PTX, which it cannot see into.
#pragma once

#include <atomspan/detail/bits.hpp>

namespace ATOMSPAN_NAMESPACE::detail::cuda_backend {

/// The same address, for a test of its space. Given a byte pointer into a struct, nvcc tests the
/// struct's pointer without a cast, and stops with "Broken function found". A step in another type
/// keeps a cast there, unless that type has the struct's size: hence one that no struct has. The
/// test still folds where the space is known, and ptxas removes the step.
ATOMSPAN_DEVICE const void* for_space_test(const void* pointer) {
  using unlike_any_struct = short[1'000'000'007];
  lib::size_t zero = 0;
  asm("mov.u64 %0, 0;" : "=l"(zero));
  return static_cast<const unlike_any_struct*>(pointer) + zero;
}

ATOMSPAN_DEVICE bool is_global(const void* pointer) {
  return __isGlobal(for_space_test(pointer)) != 0;
}
ATOMSPAN_DEVICE bool is_shared(const void* pointer) {
  return __isShared(for_space_test(pointer)) != 0;
}
ATOMSPAN_DEVICE bool is_private(const void* pointer) {
  return __isLocal(for_space_test(pointer)) != 0;
}

ATOMSPAN_DEVICE lib::size_t global_address(const void* pointer) {
  lib::size_t address = 0;
  asm("cvta.to.global.u64 %0, %1;" : "=l"(address) : "l"(pointer));
  return address;
}

ATOMSPAN_DEVICE lib::size_t local_address(const void* pointer) {
  lib::size_t address = 0;
  asm("cvta.to.local.u64 %0, %1;" : "=l"(address) : "l"(pointer));
  return address;
}

/// The one conversion that nvcc sees. As PTX it would cost 64-bit arithmetic for each update.
ATOMSPAN_DEVICE lib::size_t shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

enum class space { global, shared, generic };

/// A pointer and its space. Naming the space is what lets ptxas choose a reduction, which does not
/// wait for an answer, and combine a warp's adds to one address.
struct place {
  space where;
  const void* pointer;
};

ATOMSPAN_DEVICE place place_of(const void* pointer) {
  if (is_global(pointer)) return {space::global, pointer};
  if (is_shared(pointer)) return {space::shared, pointer};
  return {space::generic, pointer};  // another block's shared memory
}

}  // namespace ATOMSPAN_NAMESPACE::detail::cuda_backend
