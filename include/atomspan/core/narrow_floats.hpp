// Conversions between float and the 16-bit formats in integer arithmetic, to nearest, ties to even.
#pragma once

#include <atomspan/core/floats.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

ATOMSPAN_FUNCTION constexpr unsigned shift_right_rounded(unsigned value, unsigned count) {
  const unsigned odd = (value >> count) & 1U;
  return (value + (1U << (count - 1)) - 1 + odd) >> count;
}

ATOMSPAN_FUNCTION constexpr float float_from_bits(brain16 value) {
  return detail::bit_cast<float>(unsigned{value.bits} << 16);
}

ATOMSPAN_FUNCTION constexpr brain16 brain16_from_bits(float value) {
  if (is_nan(value)) return {0x7fff};
  return {static_cast<unsigned short>(shift_right_rounded(to_word(value), 16))};
}

// The exponent biases of float and binary16 differ by 112.
ATOMSPAN_FUNCTION constexpr float float_from_bits(binary16 value) {
  const unsigned magnitude = magnitude_bits(value);
  unsigned bits = (magnitude << 13) + (112U << 23);
  if (magnitude >= infinity_bits<binary16>) bits |= infinity_bits<float>;
  if (magnitude < 0x400) bits = to_word(static_cast<float>(magnitude) * 0x1p-24F);
  return detail::bit_cast<float>(bits | (is_negative(value) ? sign_bit<float> : 0));
}

ATOMSPAN_FUNCTION constexpr binary16 binary16_from_bits(float value) {
  if (is_nan(value)) return {0x7fff};
  const unsigned magnitude = magnitude_bits(value);
  const unsigned exponent = magnitude >> 23;
  unsigned bits = 0;
  if (exponent > 112 + 30) {
    bits = infinity_bits<binary16>;
  } else if (exponent > 112) {
    bits = shift_right_rounded(magnitude - (112U << 23), 13);
  } else if (exponent > 101) {
    bits = shift_right_rounded((magnitude & 0x7fffffU) | 0x800000U, 126 - exponent);
  }
  return {static_cast<unsigned short>(bits | (is_negative(value) ? 0x8000U : 0))};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
