// Floating arithmetic on AMD that no flag fuses or flushes.
#pragma once

#include <atomspan/core/int96.hpp>
#include <atomspan/core/narrow_floats.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

#if defined(__AMDGCN__)
/// True under -fgpu-flush-denormals-to-zero, which no macro reveals. It folds to a constant.
ATOMSPAN_DEVICE bool flushes_floats() { return to_word(__builtin_canonicalizef(0x1p-149F)) == 0; }

ATOMSPAN_DEVICE float to_float(binary16 value) {
  return static_cast<float>(detail::bit_cast<_Float16>(value));
}
ATOMSPAN_DEVICE binary16 to_binary16(float value) {
  return detail::bit_cast<binary16>(static_cast<_Float16>(value));
}
#else
// The host pass needs only their names.
__attribute__((device)) bool flushes_floats();
__attribute__((device)) float to_float(binary16 value);
__attribute__((device)) binary16 to_binary16(float value);
#endif

using detail::sum_of;

/// An instruction cannot choose its rounding.
using enclosed_sum = void;

ATOMSPAN_DEVICE int leading_zeros(unsigned long long bits) { return __builtin_clzll(bits); }

// Doubles are never flushed, so where floats are, they are computed as doubles. The conversions
// would flush too, so subnormals cross by their bits.

ATOMSPAN_DEVICE float unflushed_float(double value) {
  if (magnitude_bits(value) >= to_word(0x1p-126)) return opaque(static_cast<float>(value));
  // Doubles next to 2^-97 lie 2^-149 apart, so this sum rounds to a float's last place.
  const double aligned = opaque(detail::bit_cast<double>(magnitude_bits(value)) + 0x1p-97);
  const auto magnitude = static_cast<unsigned>(to_word(aligned));
  return detail::bit_cast<float>(magnitude | (is_negative(value) ? sign_bit<float> : 0));
}

ATOMSPAN_DEVICE double to_double(float value) {
  return flushes_floats() ? unflushed_double(value) : opaque(static_cast<double>(opaque(value)));
}

ATOMSPAN_DEVICE float nearest_float(double value) {
  return flushes_floats() ? unflushed_float(value) : opaque(static_cast<float>(opaque(value)));
}

template <class Float>
ATOMSPAN_DEVICE Float exact_sum(Float a, Float b) {
  if constexpr (lib::is_same_v<Float, float>) {
    if (flushes_floats())
      return unflushed_float(exact_sum(unflushed_double(a), unflushed_double(b)));
  }
  return opaque(opaque(a) + opaque(b));
}

template <class Float>
ATOMSPAN_DEVICE Float exact_product(Float a, Float b) {
  if constexpr (lib::is_same_v<Float, float>) {
    if (flushes_floats())
      return unflushed_float(exact_product(unflushed_double(a), unflushed_double(b)));
  }
  return opaque(opaque(a) * opaque(b));
}

ATOMSPAN_DEVICE double exact_fma(double a, double b, double c) {
  return opaque(__builtin_fma(opaque(a), opaque(b), opaque(c)));
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
