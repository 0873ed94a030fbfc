// Floating arithmetic on the CPU that rounds once for each operation.
#pragma once

#include <atomspan/core/int96.hpp>
#include <atomspan/core/narrow_floats.hpp>

namespace ATOMSPAN_NAMESPACE::detail::host_backend {

template <class Float>
inline Float exact_sum(Float a, Float b) {
  return opaque(opaque(a) + opaque(b));
}

template <class Float>
inline Float exact_product(Float a, Float b) {
  return opaque(opaque(a) * opaque(b));
}

inline double exact_fma(double a, double b, double c) {
  return opaque(__builtin_fma(opaque(a), opaque(b), opaque(c)));
}

using detail::sum_of;

inline int leading_zeros(unsigned long long bits) { return __builtin_clzll(bits); }

inline double to_double(float value) { return unflushed_double(value); }
inline float to_float(binary16 value) { return float_from_bits(value); }
inline binary16 to_binary16(float value) { return binary16_from_bits(value); }

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend
