// NVIDIA's 16-bit floats.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <atomspan/atomic/concepts.hpp>

namespace ATOMSPAN_NAMESPACE {

using half = ::__half;
using half2 = ::__half2;
using bfloat16 = ::__nv_bfloat16;
using bfloat162 = ::__nv_bfloat162;

template <>
inline constexpr bool enable_half<half> = true;
template <>
inline constexpr bool enable_bfloat16<bfloat16> = true;

}  // namespace ATOMSPAN_NAMESPACE
