// Seeded scatters, checked against a serial run of the model.
#pragma once

#include "tests/scatter/ways.hpp"

namespace testing {

/// Floats are chosen so that sums and products are exact in any order. Extremes meet NaN and -0.
template <class T>
T draw_value(operation which, std::mt19937_64& random) {
  const bits_t bits = bits_t{random()} << 64 | random();
  if constexpr (atomspan::atomic_floating<T>) {
    const long double sign = bits % 2 == 0 ? 1 : -1;
    if (which == operation::mul) return format<T>::encode(sign);
    if (which == operation::add)
      return format<T>::encode(sign * static_cast<long double>(bits / 2 % 3));
    return bits % 1000 < 2 ? format<T>::encode(sign * 0) : from_bits<T>(bits >> 8);
  } else {
    if (which == operation::bit_and)
      return from_bits<T>(~(bits_t{bits % 64 == 0} << (bits >> 8) % (8 * sizeof(T))));
    return from_bits<T>(which == operation::mul ? bits | 1 : bits);
  }
}

/// 16-bit floats are gathered in float, and rounded once.
template <class T>
struct running {
  using wide = std::conditional_t<atomspan::atomic_floating<T> && sizeof(T) == 2, float, T>;
  static wide widened(T value) {
    if constexpr (std::is_same_v<wide, T>) {
      return value;
    } else {
      return static_cast<float>(format<T>::decode(value));
    }
  }
  static T rounded(wide value) {
    if constexpr (std::is_same_v<wide, T>) {
      return value;
    } else {
      return format<T>::encode(value);
    }
  }
};

template <class T, class I, int Rank, class Op>
void check_scatter(Op op, operation which, const scenario& asked) {
  std::mt19937_64 random(11);
  const auto draw = [&] { return draw_value<T>(which, random); };
  const scatter_case<T, I> posed(asked, draw, draw);
  std::vector<typename running<T>::wide> serial;
  for (const T& element : posed.before) serial.push_back(running<T>::widened(element));
  posed.for_each_update(
      serial, [&](auto& bin, T value) { bin = model(which, bin, running<T>::widened(value)); });
  std::vector<T> expected;
  for (const auto& element : serial) expected.push_back(running<T>::rounded(element));
  CAPTURE(which);
  posed.template check<Rank>(op, expected, identity_of<T>);
}

template <class T, class I, class Op>
void check_elements(Op op, operation which) {
  for (const scenario& asked : element_scenarios()) {
    if (sizeof(I) >= 4 || asked.bins < 128) check_scatter<T, I, 1>(op, which, asked);
  }
}

template <class T, class I, class Op>
void check_rows(Op op, operation which) {
  for (const scenario& asked : row_scenarios()) check_scatter<T, I, 2>(op, which, asked);
}

}  // namespace testing
