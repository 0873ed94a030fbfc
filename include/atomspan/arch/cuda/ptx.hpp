// Spells one PTX instruction for every order, scope and address space.
//
// Inline PTX must be a string literal, hence the macros. They read `Scope`, `order` and `at` from
// the enclosing function; all but one branch folds away once it is inlined.
#pragma once

#include <atomspan/arch/cuda/spaces.hpp>
#include <atomspan/core/memory_model.hpp>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "atomspan: scoped atomics need sm_70 or later; compile with -arch=sm_70 or higher"
#endif

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

#if defined(__CUDA_ARCH__)
inline constexpr int architecture = __CUDA_ARCH__ / 10;
#else
inline constexpr int architecture = 0;  // the host pass only parses this back end
#endif

/// The CUDA release whose PTX is being written, as 1204 for 12.4. clang writes the toolkit's, or
/// the newest that it knows.
#if defined(__CUDACC_VER_MAJOR__)
inline constexpr int toolkit = __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__;
#else
inline constexpr int installed = CUDA_VERSION / 1000 * 100 + CUDA_VERSION % 1000 / 10;
inline constexpr int known_to_clang = __clang_major__ >= 20   ? installed
                                      : __clang_major__ == 19 ? 1205
                                                              : 1201;
inline constexpr int toolkit = installed < known_to_clang ? installed : known_to_clang;
#endif

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend

// clang-format off
#if !defined(__CUDA_ARCH__)
// The host pass emits none of this, and one spelling parses faster than twelve.
#define ATOMSPAN_PTX_SCOPED(head, tail, ...) asm volatile(head tail : __VA_ARGS__ : "memory");
#else
#define ATOMSPAN_PTX_SCOPED(head, tail, ...)                                     \
  if constexpr (Scope <= thread_scope::block) {                                  \
    asm volatile(head ".cta" tail : __VA_ARGS__ : "memory");                     \
  } else if constexpr (Scope == thread_scope::cluster && architecture >= 90) {   \
    asm volatile(head ".cluster" tail : __VA_ARGS__ : "memory");                 \
  } else if constexpr (Scope <= thread_scope::device) {                          \
    asm volatile(head ".gpu" tail : __VA_ARGS__ : "memory");                     \
  } else {                                                                       \
    asm volatile(head ".sys" tail : __VA_ARGS__ : "memory");                     \
  }
#endif

// The operands may name `address`, which is `at` in the instruction's own space.
#if !defined(__CUDA_ARCH__) || ATOMSPAN_UNOPTIMISED
#define ATOMSPAN_PTX_PLACED(head, tail, ...) \
  const auto address = at.pointer;           \
  ATOMSPAN_PTX_SCOPED(head, tail, __VA_ARGS__)
#else
#define ATOMSPAN_PTX_PLACED(head, tail, ...)                \
  if (at.global) {                                          \
    const auto address = global_address(at.pointer);        \
    ATOMSPAN_PTX_SCOPED(head, ".global" tail, __VA_ARGS__)  \
  } else if (at.shared) {                                   \
    const auto address = shared_address(at.pointer);        \
    ATOMSPAN_PTX_SCOPED(head, ".shared" tail, __VA_ARGS__)  \
  } else {                                                  \
    const auto address = at.pointer;                        \
    ATOMSPAN_PTX_SCOPED(head, tail, __VA_ARGS__)            \
  }
#endif

#define ATOMSPAN_PTX_LOAD(head, tail, ...)                   \
  if (acquires(order)) {                                     \
    ATOMSPAN_PTX_PLACED(head ".acquire", tail, __VA_ARGS__)  \
  } else {                                                   \
    ATOMSPAN_PTX_PLACED(head ".relaxed", tail, __VA_ARGS__)  \
  }

// SPELL is ATOMSPAN_PTX_PLACED, or ATOMSPAN_PTX_SCOPED for an instruction with a single space.
#define ATOMSPAN_PTX_WRITE(SPELL, head, tail, ...)  \
  if (releases(order)) {                            \
    SPELL(head ".release", tail, __VA_ARGS__)       \
  } else {                                          \
    SPELL(head ".relaxed", tail, __VA_ARGS__)       \
  }

#define ATOMSPAN_PTX_STORE(head, tail, ...) \
  ATOMSPAN_PTX_WRITE(ATOMSPAN_PTX_PLACED, head, tail, __VA_ARGS__)

#define ATOMSPAN_PTX_ORDERED(SPELL, head, tail, ...)  \
  if (order == memory_order::relaxed) {               \
    SPELL(head ".relaxed", tail, __VA_ARGS__)         \
  } else if (order == memory_order::acquire) {        \
    SPELL(head ".acquire", tail, __VA_ARGS__)         \
  } else if (order == memory_order::release) {        \
    SPELL(head ".release", tail, __VA_ARGS__)         \
  } else {                                            \
    SPELL(head ".acq_rel", tail, __VA_ARGS__)         \
  }

// value = atom.<name>(at, value), in a register of the given constraint.
#define ATOMSPAN_PTX_ATOM(name, constraint, value)                         \
  ATOMSPAN_PTX_ORDERED(ATOMSPAN_PTX_PLACED, "atom", name " %0, [%1], %2;", \
                       "=" constraint(value) : "l"(address), constraint(value))

// The same, or the reduction if `Result` is unused.
#define ATOMSPAN_PTX_UPDATE(name, constraint, value)                                   \
  if constexpr (Result == result::unused) {                                            \
    ATOMSPAN_PTX_STORE("red", name " [%0], %1;", : "l"(address), constraint(value))    \
  } else {                                                                             \
    ATOMSPAN_PTX_ATOM(name, constraint, value)                                         \
  }
// clang-format on
