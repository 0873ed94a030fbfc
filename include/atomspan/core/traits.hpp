// Standard traits and integer types, as `detail::lib`, for every compiler.
#pragma once

#include <atomspan/version.hpp>

#if defined(__CUDACC_RTC__)
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
namespace ATOMSPAN_NAMESPACE::detail {
namespace lib = ::cuda::std;
}
#elif defined(__HIPCC_RTC__)
#include <atomspan/core/hip/rtc_traits.hpp>
#else
#include <cstddef>
#include <cstdint>
#include <type_traits>
namespace ATOMSPAN_NAMESPACE::detail {
namespace lib = ::std;
}
#endif
