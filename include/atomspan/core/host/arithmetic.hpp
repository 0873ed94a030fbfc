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

using detail::sum_of;

inline int leading_zeros(unsigned long long bits) { return __builtin_clzll(bits); }

inline float to_float(binary16 value) { return float_from_bits(value); }
inline binary16 to_binary16(float value) { return binary16_from_bits(value); }

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend
