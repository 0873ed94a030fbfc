// The keywords, built-in variables, types and lane functions of HIP's kernels.
#pragma once

#include <bit>

#include "tests/executor/api.hpp"
#include "tests/executor/lane_calls.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __host__
#define __device__
#define __global__
#define __shared__ thread_local
#define __launch_bounds__(...)

#define threadIdx (::executor::here().thread)
#define blockIdx (::executor::here().block)
#define blockDim (::executor::here().threads)
#define gridDim (::executor::here().blocks)
#define warpSize static_cast<int>(::executor::settings().lanes)

#define __ballot(condition)                                                     \
  ::executor::call_from(std::source_location::current(), (condition) ? 1U : 0U, \
                        ::executor::lane_call::vote)
#define __shfl(value, lane) \
  static_cast<unsigned>(    \
      ::executor::call_from(std::source_location::current(), value, (lane) & (warpSize - 1)))
#define __shfl_up(value, distance) \
  __shfl(value, static_cast<int>(__lane_id() - (__lane_id() >= (distance) ? (distance) : 0)))

inline void __syncthreads() { executor::barrier(); }
inline unsigned __lane_id() { return executor::here().lane; }
inline unsigned __popcll(unsigned long long bits) {
  return static_cast<unsigned>(std::popcount(bits));
}
inline int __clzll(long long bits) {
  return std::countl_zero(static_cast<unsigned long long>(bits));
}
// NOLINTEND(bugprone-reserved-identifier)

struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
