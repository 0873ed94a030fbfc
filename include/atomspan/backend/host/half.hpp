// 16-bit floats for a host compiler.
#pragma once

// A host file of a CUDA program must name the same types as its kernels.
#if __has_include(<cuda_fp16.h>)
#include <atomspan/backend/cuda/half.hpp>
#else
#include <atomspan/detail/soft_half.hpp>

namespace atomspan {
using half = detail::soft_half<detail::binary16>;
using bfloat16 = detail::soft_half<detail::brain16>;
using half2 = detail::half_pair<half>;
using bfloat162 = detail::half_pair<bfloat16>;
}  // namespace atomspan
#endif
