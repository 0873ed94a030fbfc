// 16-bit floats for where no vendor supplies them. They store; arithmetic goes through float.
#pragma once

#include <atomspan/atomic/concepts.hpp>
#include <atomspan/core/narrow_floats.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail::exposed {
/// The tag makes it a link error to return one to a file that expects the vendor's type.
template <class Format>
class [[gnu::abi_tag("soft")]] soft_half {
 public:
  soft_half() = default;
  ATOMSPAN_FUNCTION constexpr soft_half(float value) : value_(rounded(value)) {}
  ATOMSPAN_FUNCTION constexpr operator float() const { return float_from_bits(value_); }

 private:
  ATOMSPAN_FUNCTION static constexpr Format rounded(float value) {
    if constexpr (lib::is_same_v<Format, binary16>) {
      return binary16_from_bits(value);
    } else {
      return brain16_from_bits(value);
    }
  }

  Format value_;
};

template <class Half>
struct alignas(4) half_pair {
  Half x;
  Half y;
};
}  // namespace detail::exposed

template <>
inline constexpr bool enable_half<detail::soft_half<detail::binary16>> = true;
template <>
inline constexpr bool enable_bfloat16<detail::soft_half<detail::brain16>> = true;

}  // namespace ATOMSPAN_NAMESPACE
