// AMD's 16-bit floats, on the library's own storage types.
#pragma once

#include <atomspan/interop/soft_half.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier)
struct __half : atomspan::detail::soft_half<atomspan::detail::binary16> {
  using soft_half::soft_half;
};
struct __hip_bfloat16 : atomspan::detail::soft_half<atomspan::detail::brain16> {
  using soft_half::soft_half;
};
struct hip_bfloat16;

struct alignas(4) __half2 {
  __half x, y;
};
struct alignas(4) __hip_bfloat162 {
  __hip_bfloat16 x, y;
};
// NOLINTEND(bugprone-reserved-identifier)
