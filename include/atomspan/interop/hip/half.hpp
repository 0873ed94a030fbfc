// AMD's 16-bit floats.
#pragma once

#include <hip/hip_runtime.h>
// After the runtime, which the others need.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

// Before 6.2, __hip_bfloat16 does not convert from float and its pair is aligned to 2, and until
// 6.1 two files that include their header do not link. They work in a file that does include it.
#define ATOMSPAN_HIP_BFLOAT16_IS_WHOLE (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= 602)
#if ATOMSPAN_HIP_BFLOAT16_IS_WHOLE
#include <hip/hip_bf16.h>
#else
struct __hip_bfloat16;   // NOLINT(bugprone-reserved-identifier)
struct __hip_bfloat162;  // NOLINT(bugprone-reserved-identifier)
#endif

#include <atomspan/interop/soft_half.hpp>

namespace ATOMSPAN_NAMESPACE {

using half = ::__half;
using half2 = ::__half2;

#if ATOMSPAN_HIP_BFLOAT16_IS_WHOLE
using bfloat16 = ::__hip_bfloat16;
using bfloat162 = ::__hip_bfloat162;
#else
using bfloat16 = ::hip_bfloat16;
using bfloat162 = detail::half_pair<bfloat16>;
#endif

template <>
inline constexpr bool enable_half<half> = true;
template <>
inline constexpr bool enable_bfloat16<::hip_bfloat16> = true;
template <>
inline constexpr bool enable_bfloat16<::__hip_bfloat16> = true;

// In some releases these lack a vector's form: one has bare integers, the other no alignment.
template <>
struct detail::pack_of<half2> {
  using type = pack<binary16, 2>;
};
template <>
struct detail::pack_of<::__hip_bfloat162> {
  using type = pack<brain16, 2>;
};

}  // namespace ATOMSPAN_NAMESPACE
