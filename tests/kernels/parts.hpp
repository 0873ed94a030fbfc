// What the generated functions are written with.
#pragma once

#include <cstdint>

#include <atomspan/block_accumulator.hpp>
#include <atomspan/fault_log.hpp>

#include "tests/atomic/model.hpp"

#define SPARE [[maybe_unused]]
#define OUT_OF_LINE __attribute__((noinline)) ATOMSPAN_HOST_DEVICE

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define IN_BLOCK __shared__
#define ROLLED _Pragma("unroll 1")
#else
#define IN_BLOCK
#define ROLLED
#endif

#if defined(__HIP_DEVICE_COMPILE__) || \
    (defined(__CUDA_ARCH__) && (__CUDA_ARCH__ < 900 || CUDART_VERSION < 12040))
#define HAS_16_BYTES 0
#else
#define HAS_16_BYTES 1
#endif

namespace generated {

inline constexpr int size = 8;
inline constexpr int blocks = 2;
inline constexpr int block_size = 70;  // the last warp is partly empty
inline constexpr int threads = blocks * block_size;

struct alignas(8) two_floats {
  float x, y;
};
struct alignas(16) four_floats {
  float x, y, z, w;
};
struct one_byte {
  char only;
};
struct alignas(2) two_bytes {
  char low, high;
};
struct alignas(4) rgba {
  unsigned char r, g, b, a;
};

template <class T>
struct leading {
  T value;
  unsigned char tag;
  leading* next;
};

template <class T>
struct unlinked {
  T value;
  unsigned char tag;
};

template <class T>
struct inner {
  inner* next;
  unsigned char tag;
  T value;
};

template <class T>
struct inputs {
  template <class Span>
  ATOMSPAN_FUNCTION auto watch(Span span) const {
    return atomspan::detail::view_access::rebind<atomspan::bounds::strict,
                                                 atomspan::detail::plain_elements>(span, faults);
  }

  const int* keys;
  int count;
  const T* operands;  // one for each cell
  const T* start;
  unsigned char zero;  // which the compiler cannot know
  atomspan::detail::logged_faults faults;
};

/// Of all that a kernel fetched, in any order.
using checksum = unsigned long long;

template <class T>
ATOMSPAN_FUNCTION checksum mixed(const T& value) {
  const checksum bits = static_cast<checksum>(atomspan::detail::to_word(value)) + 1;
  return (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U;
}

template <class T>
ATOMSPAN_FUNCTION bool same(const T& a, const T& b) {
  return atomspan::detail::to_word(a) == atomspan::detail::to_word(b);
}

template <class Function>
ATOMSPAN_FUNCTION Function* opaquely(Function* function, unsigned char zero) {
  return zero == 0 ? function : reinterpret_cast<Function*>(std::uintptr_t{zero});  // NOLINT
}

// A user's own reads of a cell's first byte. They give nvcc more conversions to confuse.

ATOMSPAN_FUNCTION checksum peek(const void* p) { return *static_cast<const unsigned char*>(p); }

#if defined(__CUDA_ARCH__)
/// The same address, as blockIdx.z is 0. nvcc fails to compile a test of the space of a byte
/// pointer into a struct, in a user's code too, unless a step in another type comes between.
ATOMSPAN_DEVICE const void* testable(const void* p) {
  return static_cast<const short (*)[509]>(p) + blockIdx.z;
}
ATOMSPAN_DEVICE checksum peek_if_global(const void* p) {
  return __isGlobal(testable(p)) ? peek(p) : 0;
}
ATOMSPAN_DEVICE checksum peek_if_local(const void* p) {
  return __isLocal(testable(p)) ? peek(p) : 0;
}
ATOMSPAN_DEVICE checksum peek_as_global(const void* p) {
  checksum byte = 0;
  if (__isGlobal(testable(p))) {
    asm volatile("ld.global.u8 %0, [%1];" : "=l"(byte) : "l"(__cvta_generic_to_global(p)));
  }
  return byte;
}
#else
ATOMSPAN_FUNCTION checksum peek_if_global(const void* p) { return peek(p); }
ATOMSPAN_FUNCTION checksum peek_if_local(const void* p) { return peek(p); }
ATOMSPAN_FUNCTION checksum peek_as_global(const void* p) { return peek(p); }
#endif

}  // namespace generated
