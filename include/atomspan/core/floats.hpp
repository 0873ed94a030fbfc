// The floating formats, judged by their bits so that no fast-math flag changes an answer.
#pragma once

#include <atomspan/core/bits.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace exposed {
// Whatever type a user spells a 16-bit float with, the library computes on these.
struct binary16 {
  unsigned short bits;
};
struct brain16 {
  unsigned short bits;
};
}  // namespace exposed

template <class Float>
inline constexpr int fraction_bits = 0;
template <>
inline constexpr int fraction_bits<binary16> = 10;
template <>
inline constexpr int fraction_bits<brain16> = 7;
template <>
inline constexpr int fraction_bits<float> = 23;
template <>
inline constexpr int fraction_bits<double> = 52;

template <class Float>
concept float_format = (fraction_bits<Float> > 0);

template <class Float>
inline constexpr auto sign_bit =
    static_cast<word_t<Float>>(word_t<Float>{1} << (8 * sizeof(Float) - 1));

template <class Float>
inline constexpr auto infinity_bits =
    static_cast<word_t<Float>>(sign_bit<Float> - (word_t<Float>{1} << fraction_bits<Float>));

/// The same value, of which the compiler knows nothing: it can fuse it with no other operation.
template <float_format Float>
ATOMSPAN_FUNCTION Float opaque(Float value) {
  auto bits = to_word(value);
  ATOMSPAN_HIDE(bits);
  return detail::bit_cast<Float>(bits);
}

template <float_format Float>
ATOMSPAN_FUNCTION constexpr word_t<Float> magnitude_bits(Float value) {
#if defined(__clang__) && __FINITE_MATH_ONLY__
  // clang sees through the bits, and would decide that no float is a NaN.
  if constexpr (lib::is_floating_point_v<Float>) {
    if (!__builtin_is_constant_evaluated()) value = opaque(value);
  }
#endif
  return static_cast<word_t<Float>>(to_word(value) & (sign_bit<Float> - 1));
}

template <float_format Float>
ATOMSPAN_FUNCTION constexpr bool is_nan(Float value) {
  return magnitude_bits(value) > infinity_bits<Float>;
}

template <float_format Float>
ATOMSPAN_FUNCTION constexpr bool is_negative(Float value) {
  return (to_word(value) & sign_bit<Float>) != 0;
}

/// A subnormal crosses by its bits, so this is right where conversions flush.
ATOMSPAN_FUNCTION double unflushed_double(float value) {
  const unsigned magnitude = magnitude_bits(value);
  if (magnitude >> 23 != 0) return opaque(static_cast<double>(value));
  const double small = opaque(static_cast<double>(magnitude) * 0x1p-149);
  return detail::bit_cast<double>(to_word(small) | (is_negative(value) ? sign_bit<double> : 0));
}

/// An integer that orders the numbers as they lie on the line, with -0 below +0.
template <float_format Float>
ATOMSPAN_FUNCTION constexpr word_t<Float> order_key(Float value) {
  const auto bits = to_word(value);
  return static_cast<word_t<Float>>(is_negative(value) ? ~bits : bits | sign_bit<Float>);
}

/// Adding -0 changes no number, not even a zero's sign.
template <float_format Float>
ATOMSPAN_FUNCTION constexpr Float negative_zero() {
  return detail::bit_cast<Float>(word_t<Float>{sign_bit<Float>});
}

/// Whether an adder that flushes subnormals is still exact with this operand. From 2^-101 up, a
/// subnormal addend is below half a unit in the last place, and no sum is subnormal.
ATOMSPAN_FUNCTION bool survives_flushing(float operand) {
#if defined(__CUDACC_RTC__)
  const float size = ::fabsf(operand);  // NVRTC lacks the builtin
#else
  const float size = __builtin_fabsf(operand);
#endif
  return !(size < 0x1p-101F);  // a NaN survives too
}

/// The components of a vector or a complex number.
template <class Float, int Lanes>
struct pack {
  static constexpr int lanes = Lanes;

  Float lane[Lanes];
};

template <class T>
inline constexpr bool is_pack = false;
template <class Float, int Lanes>
inline constexpr bool is_pack<pack<Float, Lanes>> = true;

template <int Lanes>
ATOMSPAN_FUNCTION bool survives_flushing(pack<float, Lanes> operand) {
  bool every = true;
  for (const float component : operand.lane) every &= survives_flushing(component);
  return every;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
