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

namespace ATOMSPAN_NAMESPACE::detail {

template <class T, class... Choices>
concept one_of = (lib::is_same_v<T, Choices> || ...);

/// The `T` of a concept such as `span_like`: void for any type, or else that type.
template <class T, class Actual>
concept names_type = lib::is_same_v<T, void> || lib::is_same_v<lib::remove_cv_t<T>, Actual>;

}  // namespace ATOMSPAN_NAMESPACE::detail
