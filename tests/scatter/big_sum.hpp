// An exact sum as one long integer, rounded bit by bit. It shares nothing with the library.
#pragma once

#include <algorithm>
#include <vector>

#include "tests/atomic/model.hpp"

namespace testing {

/// What an element that held `old` must hold after adding the terms.
template <class T>
T exact_result(T old, std::vector<T> terms) {
  using form = format<T>;
  const auto magnitude = [](T value) { return bits_of(value) & (form::sign - 1); };
  const auto negative = [](T value) { return (bits_of(value) & form::sign) != 0; };

  // Digits of 16 bits, from the type's least unit up.
  std::vector<long long> digits((2 * form::bias + form::fraction + 64) / 16 + 2);
  bool above = false;
  bool below = false;
  const auto add = [&](T value) {
    if (magnitude(value) >= form::infinity) {
      above |= magnitude(value) > form::infinity || !negative(value);
      below |= magnitude(value) > form::infinity || negative(value);
      return;
    }
    const auto exponent =
        static_cast<unsigned>(std::max<bits_t>(magnitude(value) >> form::fraction, 1) - 1);
    bits_t rest = (magnitude(value) - (bits_t{exponent} << form::fraction)) << exponent % 16;
    for (unsigned at = exponent / 16; rest != 0; ++at, rest >>= 16)
      digits[at] += (negative(value) ? -1 : 1) * static_cast<long long>(rest % 65536);
  };
  const auto settle = [&] {
    for (std::size_t at = 0; at + 1 < digits.size(); ++at) {
      digits[at + 1] += digits[at] >> 16;
      digits[at] &= 65535;
    }
  };
  std::ranges::for_each(terms, add);
  settle();
  if (!above && !below && std::ranges::count(digits, 0) == std::ssize(digits)) return old;
  add(old);
  if (above && below) return from_bits<T>(form::infinity | form::one << (form::fraction - 1));
  if (above || below) return from_bits<T>(form::infinity | (below ? form::sign : 0));

  settle();
  const bool is_below_zero = digits.back() < 0;
  for (long long& digit : digits) digit = is_below_zero ? -digit : digit;
  settle();
  const auto bit = [&](int at) {
    return at >= 0 && (digits[static_cast<std::size_t>(at / 16)] >> at % 16 & 1) != 0;
  };
  int top = 16 * static_cast<int>(digits.size()) - 1;
  while (top > 16 && digits[static_cast<std::size_t>(top / 16)] == 0) top -= 16;
  while (top > form::fraction && !bit(top)) --top;
  const int unit = std::max(top - form::fraction, 0);
  bits_t kept = 0;
  for (int at = unit + form::fraction; at >= unit; --at) kept = 2 * kept + (bit(at) ? 1 : 0);
  bool more = false;
  for (int at = unit - 2; at >= 0 && !more; --at) more = bit(at);
  if (bit(unit - 1) && (more || kept % 2 == 1)) ++kept;
  const bits_t size =
      std::min((static_cast<bits_t>(unit) << form::fraction) + kept, form::infinity);
  return from_bits<T>(size | (is_below_zero ? form::sign : 0));
}

}  // namespace testing
