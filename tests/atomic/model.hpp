// What each operation should give, computed without the library: integers in 128 bits, and floats
// decoded to long double and rounded back by hand.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include <atomspan/half.hpp>

#include "tests/atomic/operations.hpp"

namespace testing {

using bits_t = __uint128_t;

template <class T>
bits_t bits_of(const T& value) {
  bits_t bits = 0;
  std::memcpy(&bits, static_cast<const void*>(&value), sizeof value);
  return bits;
}

template <class T>
T from_bits(bits_t bits) {
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class T>
struct format {
  static constexpr int width = 8 * sizeof(T);
  static constexpr int fraction = std::is_same_v<T, atomspan::half> ? 10
                                  : width == 16                     ? 7
                                  : width == 32                     ? 23
                                                                    : 52;
  static constexpr int bias = (1 << (width - fraction - 2)) - 1;
  static constexpr bits_t one = 1;
  static constexpr bits_t sign = one << (width - 1);
  static constexpr bits_t infinity = sign - (one << fraction);

  static long double decode(T value) {
    const bits_t magnitude = bits_of(value) & (sign - 1);
    if (magnitude > infinity) return std::numeric_limits<long double>::quiet_NaN();
    const int exponent = static_cast<int>(magnitude >> fraction);
    const auto digits = static_cast<long double>(magnitude % (one << fraction) +
                                                 (exponent > 0 ? one << fraction : 0));
    const long double size = magnitude == infinity
                                 ? std::numeric_limits<long double>::infinity()
                                 : ldexpl(digits, std::max(exponent, 1) - bias - fraction);
    return (bits_of(value) & sign) != 0 ? -size : size;
  }

  static T encode(long double value) {
    if (__builtin_isnan(value)) return from_bits<T>(infinity + 1);
    bits_t magnitude = value == 0 ? 0 : infinity;
    if (value != 0 && !__builtin_isinf(value)) {
      const int exponent = std::max(ilogbl(value), 1 - bias);
      const auto digits =
          static_cast<bits_t>(nearbyintl(ldexpl(fabsl(value), fraction - exponent)));
      magnitude =
          std::min(infinity, (static_cast<bits_t>(exponent + bias - 1) << fraction) + digits);
    }
    return from_bits<T>(magnitude | (__builtin_signbit(value) ? sign : 0));
  }
};

/// Bits to compare by: any NaN equals any NaN.
template <class T>
bits_t identity_of(T value) {
  if constexpr (atomspan::atomic_floating<T>) {
    if ((bits_of(value) & (format<T>::sign - 1)) > format<T>::infinity) return ~bits_t{0};
  }
  return bits_of(value);
}

template <atomspan::atomic_integer T>
T model(operation which, T a, T b) {
  const auto x = static_cast<bits_t>(a);
  const auto y = static_cast<bits_t>(b);
  switch (which) {  // clang-format off
    case operation::add: return static_cast<T>(x + y);
    case operation::sub: return static_cast<T>(x - y);
    case operation::mul: return static_cast<T>(x * y);
    case operation::min: return std::min(a, b);
    case operation::max: return std::max(a, b);
    case operation::bit_and: return static_cast<T>(x & y);
    case operation::bit_or: return static_cast<T>(x | y);
    case operation::bit_xor: return static_cast<T>(x ^ y);
    case operation::inc: return static_cast<T>(x < y ? x + 1 : 0);
    case operation::dec: return static_cast<T>(x != 0 && x <= y ? x - 1 : y);
    default: return b;
  }  // clang-format on
}

template <atomspan::atomic_floating T>
T model(operation which, T a, T b) {
  using enum operation;
  if (which == exchange || which == compare_exchange) return b;
  const long double x = format<T>::decode(a);
  const long double y = format<T>::decode(b);
  if (which == add || which == sub || which == mul) {
    // A long double is too short to round a double's result twice.
    using wide = std::conditional_t<sizeof(T) == 8, double, long double>;
    const auto p = static_cast<wide>(x);
    const auto q = static_cast<wide>(y);
    return format<T>::encode(which == add ? p + q : which == sub ? p - q : p * q);
  }
  const bool propagates = which == fminimum || which == fmaximum;
  if (__builtin_isnan(x)) return propagates ? a : b;
  if (__builtin_isnan(y)) return propagates ? b : a;
  const bool a_is_less = x < y || (x == y && __builtin_signbit(x));
  return a_is_less == (which == min || which == fminimum || which == fminimum_num) ? a : b;
}

/// Edge values of both signs, and then seeded random ones.
template <class T>
std::vector<T> samples() {
  constexpr bits_t one = 1;
  constexpr bits_t top = one << (8 * sizeof(T) - 1);
  std::vector<bits_t> edges = {0, 1, 2, 3, top - 1, top - 2, top / 2};
  if constexpr (atomspan::atomic_floating<T>) {
    using f = format<T>;
    constexpr bits_t unit = one << f::fraction;
    // Subnormal and normal limits, infinity, signalling and quiet NaN, 1 and its neighbours.
    edges.insert(edges.end(),
                 {unit - 1, unit, unit + 1, f::infinity - 1, f::infinity, f::infinity + 1,
                  f::infinity + unit / 2, f::bias * unit, f::bias * unit + 1, f::bias * unit - 1,
                  (f::bias - 1) * unit, (f::bias - f::fraction - 1) * unit});
    // Either side of where a flushing adder becomes exact.
    edges.insert(edges.end(), {24 * unit, 25 * unit, 26 * unit - 1, 26 * unit, 26 * unit + 1});
  } else {
    constexpr bits_t middle = one << (4 * sizeof(T));
    edges.insert(edges.end(), {middle - 1, middle, middle + 1});
  }
  std::vector<T> values;
  for (const bits_t edge : edges)
    values.insert(values.end(), {from_bits<T>(edge), from_bits<T>(edge | top)});
  std::mt19937_64 random(20261231);
  while (values.size() < 80) {
    const bits_t high = random();
    const bits_t bits = high << 64 | random();
    // Every other one is small, so that floats meet at like exponents near the subnormals.
    values.push_back(from_bits<T>(values.size() % 2 == 0 ? bits : bits & (top | (top / 32 - 1))));
  }
  return values;
}

}  // namespace testing
