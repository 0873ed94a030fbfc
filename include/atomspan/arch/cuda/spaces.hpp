// Which address space a pointer is in, and its address there.
//
// nvcc may merge a pointer with its conversion to the global or the local space, or one conversion
// with the other, and an access then gets the wrong address. It converts for __cvta_generic_to_x,
// and for any plain access, the user's too, on a path where a test has proved the space. So those
// two conversions and all accesses are inline PTX, and no test here proves either space to it.
// A shared address is narrower than a pointer and is not merged, so nvcc may see and fold that one.
#pragma once

#include <atomspan/core/bits.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

#if defined(__CUDACC_DEBUG__)
// Under -G nothing folds and every call is paid for, so the tests are plain PTX.
#define ATOMSPAN_SPACE_TEST(name, space)                                  \
  ATOMSPAN_DEVICE bool name(const void* pointer) {                        \
    unsigned holds = 0;                                                   \
    asm("{.reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p;}" \
        : "=r"(holds)                                                     \
        : "l"(pointer));                                                  \
    return holds != 0;                                                    \
  }
ATOMSPAN_SPACE_TEST(is_global, "global")
ATOMSPAN_SPACE_TEST(is_shared, "shared")
ATOMSPAN_SPACE_TEST(is_private, "local")
#undef ATOMSPAN_SPACE_TEST
#else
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

/// False, which only ptxas knows. It takes the pointer so that nvcc cannot learn it from another's.
ATOMSPAN_DEVICE bool never(const void* pointer) {
  unsigned zero = 0;
  asm("mov.u32 %0, 0;" : "=r"(zero) : "l"(pointer));
  return zero != 0;
}

/// `holds`, in a form that proves nothing when true, yet folds both ways where the space is known.
/// It has no short circuit, since a branch on one of its parts would be a proof again.
ATOMSPAN_DEVICE bool unproven(const void* pointer, unsigned holds, unsigned is_elsewhere) {
  return static_cast<bool>(unsigned{is_elsewhere == 0} &
                           (unsigned{holds != 0} | unsigned{never(pointer)}));
}

ATOMSPAN_DEVICE bool is_global(const void* pointer) {
  const void* const tested = for_space_test(pointer);
  return unproven(pointer, __isGlobal(tested), __isShared(tested));
}

ATOMSPAN_DEVICE bool is_shared(const void* pointer) {
  return __isShared(for_space_test(pointer)) != 0;
}

ATOMSPAN_DEVICE bool is_private(const void* pointer) {
  const void* const tested = for_space_test(pointer);
  return unproven(pointer, __isLocal(tested), __isGlobal(tested) | __isShared(tested));
}
#endif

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

ATOMSPAN_DEVICE lib::size_t shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

/// A pointer and its space; neither means another block's shared memory. Naming the space is what
/// lets ptxas choose a reduction, which does not wait for an answer, and combine a warp's adds to
/// one address. An enumeration would become a jump table.
struct place {
  const void* pointer;
  bool global;
  bool shared;
};

ATOMSPAN_DEVICE place place_of(const void* pointer) {
  if constexpr (ATOMSPAN_UNOPTIMISED) {
    return {pointer, false, false};  // choosing would cost more than it saves
  } else {
    return {pointer, is_global(pointer), is_shared(pointer)};
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
