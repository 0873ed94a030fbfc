// AMD's 16-bit floats.
#pragma once

#include <hip/hip_runtime.h>
// After the runtime, which the others need.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_bf16.h>
#endif

#include <atomspan/interop/soft_half.hpp>

namespace ATOMSPAN_NAMESPACE {

using half = ::__half;
using half2 = ::__half2;

template <>
struct detail::format_of<half> : format_of<binary16> {};
template <>
struct detail::format_of<::hip_bfloat16> : format_of<brain16> {};

// In some releases its members are bare integers.
template <>
struct detail::pack_of<half2> {
  using type = pack<binary16, 2>;
};

#if HIP_VERSION_MAJOR >= 6
using bfloat16 = ::__hip_bfloat16;
using bfloat162 = ::__hip_bfloat162;

template <>
struct detail::format_of<bfloat16> : format_of<brain16> {};
#else
using bfloat16 = ::hip_bfloat16;
using bfloat162 = detail::half_pair<bfloat16>;
#endif

}  // namespace ATOMSPAN_NAMESPACE
