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

/// Three words pass between lanes faster than the four of a built-in type.
struct int96 {
  ATOMSPAN_FUNCTION static int96 of(lib::int64_t upper, unsigned lower) {
    return {lower, static_cast<unsigned>(upper), static_cast<unsigned>(upper >> 32)};
  }
  ATOMSPAN_FUNCTION lib::uint64_t lower() const { return lib::uint64_t{middle} << 32 | low; }
  ATOMSPAN_FUNCTION lib::int64_t upper() const {
    return static_cast<lib::int64_t>(lib::uint64_t{high} << 32 | middle);
  }

  unsigned low;
  unsigned middle;
  unsigned high;
};

struct add_scaled {
  ATOMSPAN_FUNCTION lib::int64_t operator()(lib::int64_t a, lib::int64_t b) const {
    return add_op{}(a, b);
  }
  ATOMSPAN_FUNCTION int96 operator()(int96 a, int96 b) const {
    const lib::uint64_t lower = a.lower() + b.lower();
    return {static_cast<unsigned>(lower), static_cast<unsigned>(lower >> 32),
            a.high + b.high + (lower < a.lower() ? 1U : 0U)};
  }
};

/// It holds the sum of 64 lanes' terms.
template <class Format>
using scaled_t = lib::conditional_t<(Format::term_bits + 6 < 63), lib::int64_t, int96>;

/// `scaled` units of the word in `plane`, which is the first of a window.
template <class Format>
struct term {
  int plane;
  scaled_t<Format> scaled;
};

/// The bits of the least magnitude that is no ordinary term.
template <class Format, class Bits = word_t<typename Format::number>>
inline constexpr Bits limit_bits =
    Format::high - Format::least < Format::precision
        ? Bits{1} << lesser(Format::high - Format::least, Format::precision)
        : static_cast<Bits>(Format::high + Format::beyond - 1) << (Format::precision - 1);

/// For a magnitude below `limit_bits`.
template <class Format, class Bits>
ATOMSPAN_FUNCTION term<Format> term_of(Bits magnitude, bool negative) {
  constexpr int fraction = Format::precision - 1;
  const int exponent = greater(static_cast<int>(magnitude >> fraction) - 1, 0);
  Bits significand = magnitude - (static_cast<Bits>(exponent) << fraction);
  int position = exponent + Format::least - Format::lowest;
  if constexpr (Format::lowest > Format::least) {
    if (position < 0) significand = rounded_shift(significand, -position);
    position = greater(position, 0);
  } else if constexpr (!Format::is_fixed) {
    // Any window will do for a zero. In the commonest, it is least likely to break a run.
    if (magnitude == 0) position = -fraction - Format::lowest;
  }
  constexpr bool one_window = Format::bits - Format::precision < Format::window_bits;
  const int window =
      one_window ? 0 : static_cast<int>(static_cast<unsigned>(position) / Format::window_bits);
  const int shift = position - window * Format::window_bits;
  const auto size = static_cast<signed_word_t<Bits>>(significand);
  const lib::int64_t value = negative ? -size : size;
  if constexpr (one_of<scaled_t<Format>, int96>) {
    return {window * Format::window_words,
            int96::of(value >> (32 - shift), static_cast<unsigned>(value) << shift)};
  } else {
    return {window * Format::window_words, value << shift};
  }
}

/// What goes to each word from a term's plane up. Most have a zero, which needs no update.
template <class Format>
struct digits {
  lib::int64_t of[static_cast<unsigned>(Format::term_digits)];
};

/// For a term, or the sum of a warp's, whose last digit then has a few more bits.
template <class Format>
ATOMSPAN_FUNCTION digits<Format> digits_of(term<Format> given) {
  constexpr int spacing = Format::spacing;
  constexpr bool is_long = one_of<scaled_t<Format>, int96>;
  digits<Format> made{};
  lib::int64_t rest = 0;
  if constexpr (is_long) {
    const auto lower = static_cast<lib::int64_t>(given.scaled.lower());
    const lib::int64_t upper = given.scaled.upper();
    // Only rounding to a fixed range leaves a double so few bits.
    const bool whole = Format::is_fixed && fits(lower, Format::digit_bits) && upper == lower >> 32;
    made.of[0] = whole ? lower : low_bits(lower, spacing);
    rest = whole ? 0 : upper << (32 - spacing) | lib::int64_t{given.scaled.low} >> spacing;
  } else {
    rest = given.scaled;
  }
  ATOMSPAN_UNROLL
  for (int i = is_long ? 1 : 0; i + 1 < Format::term_digits; ++i) {
    const bool whole = fits(rest, Format::digit_bits) || given.plane + i + 1 == Format::top;
    made.of[i] = whole ? rest : low_bits(rest, spacing);
    rest = whole ? 0 : rest >> spacing;
  }
  made.of[Format::term_digits - 1] = rest;
  return made;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
