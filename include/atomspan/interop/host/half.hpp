// 16-bit floats for a host compiler. A macro chooses them, and never the include path, which may
// differ between two files of one program.
#pragma once

#if defined(ATOMSPAN_USE_CUDA_HALF)
#include <atomspan/interop/cuda/half.hpp>
#else
#include <atomspan/interop/soft_half.hpp>

namespace ATOMSPAN_NAMESPACE {

using half = detail::soft_half<detail::binary16>;
using bfloat16 = detail::soft_half<detail::brain16>;
using half2 = detail::half_pair<half>;
using bfloat162 = detail::half_pair<bfloat16>;

}  // namespace ATOMSPAN_NAMESPACE

// HIP-CPU's and CUDA's types still work under their own names.
#if defined(__HIP_CPU_RT__)
#include <hip/hip_fp16.h>

template <>
inline constexpr bool atomspan::enable_half<__half> = true;
#elif __has_include(<cuda_fp16.h>)
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

template <>
inline constexpr bool atomspan::enable_half<__half> = true;
template <>
inline constexpr bool atomspan::enable_bfloat16<__nv_bfloat16> = true;
#endif
#endif
