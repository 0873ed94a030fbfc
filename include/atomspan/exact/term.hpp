// A floating number as digits of an exact sum. All is done on its bits, so no flag changes it.
#pragma once

#include <atomspan/core/operations.hpp>
#include <atomspan/exact/format.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// -2^bits <= value < 2^bits, for 32 bits or more.
ATOMSPAN_FUNCTION constexpr bool fits(lib::int64_t value, int bits) {
  const unsigned limit = 1U << (bits - 32);
  return static_cast<unsigned>(value >> 32) + limit < 2 * limit;
}

ATOMSPAN_FUNCTION constexpr lib::int64_t low_bits(lib::int64_t value, int bits) {
  return value & ((lib::int64_t{1} << bits) - 1);
}

/// value / 2^shift, to nearest even. The value's top two bits are clear, and the shift is positive.
template <class Word>
ATOMSPAN_FUNCTION constexpr Word rounded_shift(Word value, int shift) {
  shift = lesser(shift, 8 * int{sizeof(Word)} - 1);
  return (value + (Word{1} << (shift - 1)) - 1 + (value >> shift & 1U)) >> shift;
}

struct add_scaled {
  ATOMSPAN_FUNCTION lib::int64_t operator()(lib::int64_t a, lib::int64_t b) const {
    return add_op{}(a, b);
  }
  ATOMSPAN_FUNCTION int96 operator()(int96 a, int96 b) const { return target::sum_of(a, b); }
};

/// It holds the sum of 64 lanes' terms.
template <class Format>
using scaled_t = lib::conditional_t<(Format::term_bits + 6 < 63), lib::int64_t, int96>;

/// `scaled` units of the word in `plane`, which is the first of a window.
template <class Format>
struct term {
  int plane;
  scaled_t<Format> scaled;
  int lanes = 1;  // whose terms it is the sum of
};

/// The bits of the least magnitude that is no ordinary term.
template <class Format, class Bits = word_t<typename Format::number>>
inline constexpr Bits limit_bits =
    Format::high - Format::least < Format::precision
        ? Bits{1} << lesser(Format::high - Format::least, Format::precision)
        : static_cast<Bits>(Format::high + Format::beyond - 1) << (Format::precision - 1);

/// `significand` times 2^`position` of the format's lowest unit, below its limit. `sign` is
/// 0 or -1.
template <class Format, class Bits>
ATOMSPAN_FUNCTION term<Format> scaled_term(Bits significand, int position,
                                           signed_word_t<Bits> sign) {
  if constexpr (Format::lowest > Format::least) {
    if (position < 0) significand = rounded_shift(significand, -position);
    position = greater(position, 0);
  }
  constexpr bool one_window = Format::bits - Format::precision < Format::window_bits;
  const int window =
      one_window ? 0 : static_cast<int>(static_cast<unsigned>(position) / Format::window_bits);
  const int shift = position - window * Format::window_bits;
  const lib::int64_t value = (static_cast<signed_word_t<Bits>>(significand) ^ sign) - sign;
  if constexpr (one_of<scaled_t<Format>, int96>) {
    return {window * Format::window_words,
            int96::of(value >> (32 - shift), static_cast<unsigned>(value) << shift)};
  } else {
    return {window * Format::window_words, value << shift};
  }
}

/// For a NaN, or a value at the format's limit or beyond, it calls unusual() and gives a zero.
template <class Format, class Unusual>
ATOMSPAN_FUNCTION term<Format> term_of(typename Format::number value, const Unusual& unusual) {
  using Bits = word_t<decltype(value)>;
  constexpr int fraction = Format::precision - 1;
  constexpr Bits leading = Bits{1} << fraction;
  constexpr Bits limit = limit_bits<Format>;
  constexpr int normal_exponents = greater(static_cast<int>(limit >> fraction) - 1, 0);
  constexpr int first_position = Format::least - Format::lowest;

  const Bits magnitude = magnitude_bits(value);
  const auto sign = static_cast<signed_word_t<Bits>>(to_word(value)) >> (8 * sizeof value - 1);
  const int exponent = static_cast<int>(magnitude >> fraction) - 1;
  Bits significand = magnitude - static_cast<unsigned>(exponent) * leading;
  int position = first_position + exponent;
  if (normal_exponents == 0 || static_cast<unsigned>(exponent) > normal_exponents - 1U)
      [[unlikely]] {
    if (magnitude >= limit) unusual();
    significand = magnitude >= limit ? 0 : magnitude;
    // Any window will do for a zero. In that of 1, it is least likely to break a run.
    position = significand == 0 && !Format::is_fixed ? -fraction - Format::lowest : first_position;
  }
  return detail::scaled_term<Format>(significand, position, sign);
}

/// What goes to each word from a term's plane up.
template <int Count>
struct digits {
  lib::int64_t of[static_cast<unsigned>(Count)];
  bool due[static_cast<unsigned>(Count)];  // most terms leave a word out
  unsigned size;  // in units of 2^32, and at most one less than any digit that is due
};

ATOMSPAN_FUNCTION unsigned size_of(lib::int64_t digit) {
  const auto high = static_cast<int>(digit >> 32);
  return static_cast<unsigned>(high < 0 ? -high : high);
}

/// For a term, or the sum of a warp's, whose last digit then has a few more bits.
template <class Format>
ATOMSPAN_FUNCTION digits<Format::term_digits> digits_of(term<Format> given) {
  constexpr int spacing = Format::spacing;
  constexpr int last = Format::term_digits - 1;
  constexpr bool is_long = one_of<scaled_t<Format>, int96>;
  digits<last + 1> made{};
  lib::int64_t rest = 0;
  bool ended = false;
  if constexpr (is_long) {
    const auto lower = static_cast<lib::int64_t>(given.scaled.lower());
    const lib::int64_t upper = given.scaled.upper();
    // Only rounding to a fixed range leaves a double so few bits.
    ended = Format::is_fixed && fits(lower, Format::digit_bits) && upper == lower >> 32;
    made.of[0] = ended ? lower : low_bits(lower, spacing);
    made.due[0] = made.of[0] != 0;
    made.size = size_of(made.of[0]);
    rest = upper << (32 - spacing) | lib::int64_t{given.scaled.low} >> spacing;
  } else {
    rest = given.scaled;
  }
  ATOMSPAN_UNROLL
  for (int i = is_long ? 1 : 0; i < last; ++i, rest >>= spacing) {
    const bool whole =
        fits(rest, Format::digit_bits) || (Format::is_tight && given.plane + i + 1 == Format::top);
    made.of[i] = whole ? rest : low_bits(rest, spacing);
    made.due[i] = !ended && made.of[i] != 0;
    made.size |= size_of(made.of[i]);
    ended |= whole;
  }
  made.of[last] = rest;
  made.due[last] = last == 0 ? rest != 0 : !ended;
  if (Format::term_bits + 6 - last * spacing > 32) made.size |= size_of(rest);
  return made;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
