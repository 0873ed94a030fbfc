// An exact sum in as few words as its terms need, and an old value rounded together with it.
//
// Scatter sees all its terms before it stores anything. So unlike a grid of exact sums, it can keep
// just the window of digits that they reach. A digit has 32 bits, in a word of 32 or 64.
#pragma once

#include <atomspan/exact/rounding.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Word k counts units of 2^(base + 32 k) times the type's least. One more word may follow, with
/// the kinds of special value that were met.
struct digit_window {
  ATOMSPAN_FUNCTION int planes() const { return words + (has_specials ? 1 : 0); }

  int base = 0;
  int words = 1;
  bool has_specials = false;
};

/// A term, or the sum of up to `terms_in_amount`, in units of one word.
template <class Float>
using amount_t = lib::conditional_t<sizeof(Float) == 8, int96, lib::int64_t>;

inline constexpr int terms_in_amount = 128;

/// A number as `significand` times 2^`position` of its type's least unit.
template <class Float>
struct split_float {
  using range = float_range<Float>;
  using Signed = lib::conditional_t<sizeof(Float) == 8, lib::int64_t, int>;

  /// The position of an infinity or a NaN, which is one above that of any other.
  static constexpr int special = 2 * range::beyond - 2;
  /// The words that an amount touches.
  static constexpr int pieces = sizeof(amount_t<Float>) / 4;

  ATOMSPAN_FUNCTION explicit split_float(Float value) {
    const auto magnitude = static_cast<Signed>(magnitude_bits(value));
    position = greater(static_cast<int>(magnitude >> fraction_bits<Float>) - 1, 0);
    const Signed size = magnitude - (Signed{position} << fraction_bits<Float>);
    significand = is_negative(value) ? -size : size;
  }

  /// In units that lie `shift` bits, under 32, below its own.
  ATOMSPAN_FUNCTION amount_t<Float> amount(int shift) const {
    if constexpr (sizeof(Float) == 8) {
      return int96::of(significand >> (32 - shift), static_cast<unsigned>(significand) << shift);
    } else {
      return lib::int64_t{significand} << shift;
    }
  }

  /// Of a special value: 1 for +infinity, 2 for -infinity, and both for a NaN.
  ATOMSPAN_FUNCTION int kinds() const {
    constexpr Signed infinite = Signed{1} << fraction_bits<Float>;
    return (significand != -infinite ? 1 : 0) | (significand != infinite ? 2 : 0);
  }

  /// The words that hold any 2^count_bits terms, whose positions lie in [base, base + span].
  ATOMSPAN_FUNCTION static constexpr int words_for(int span, int count_bits) {
    return greater(span / 32 + pieces, (span + range::precision + count_bits + 33) / 32);
  }

  Signed significand;
  int position;
};

template <class Float>
ATOMSPAN_FUNCTION Float value_of_kinds(int kinds) {
  return special_value<Float>((kinds & 1) * plus_infinity + (kinds >> 1) * minus_infinity);
}

/// Sends piece(plane, digit) the digits of value * 2^position that are not zero. The position is
/// not negative, and the value is under 2^62.
template <class Piece>
ATOMSPAN_FUNCTION void for_each_piece(lib::int64_t value, int position, const Piece& piece) {
  const auto size = static_cast<lib::uint64_t>(value < 0 ? -value : value);
  const int shift = position % 32;
  const lib::uint64_t upper = size >> (32 - shift);
  const lib::int64_t digits[] = {static_cast<unsigned>(size) << shift, static_cast<unsigned>(upper),
                                 static_cast<unsigned>(upper >> 32)};
  ATOMSPAN_UNROLL
  for (int i = 0; i < 3; ++i) {
    if (digits[i] != 0) piece(position / 32 + i, value < 0 ? -digits[i] : digits[i]);
  }
}

/// The words of one sum, `stride` apart.
template <class Word>
struct sum_words {
  ATOMSPAN_FUNCTION Word& operator[](int plane) const { return first[plane * stride]; }

  Word* first;
  index_t stride;
};

/// The old value plus the sum in `words`, rounded once. A sum of zero leaves its bits as they are.
/// `kinds` are the special values among the terms.
template <class Float, class Word>
ATOMSPAN_FUNCTION Float rounded_onto(Float old, sum_words<Word> words, digit_window window,
                                     int kinds) {
  using range = float_range<Float>;
  split_float<Float> stored(old);
  const bool is_special = stored.position == stored.special;
  if (kinds != 0) return value_of_kinds<Float>(kinds | (is_special ? stored.kinds() : 0));
  if (is_special && !is_nan(old)) return old;

  const bool takes_part = !is_special && stored.significand != 0;
  if (!takes_part) stored.significand = 0;
  const int offset = takes_part ? stored.position - window.base : 0;
  const int old_plane = offset >> 5;
  const int shift = offset & 31;

  leading_bits head;
  lib::int64_t carry = 0;
  if constexpr (sizeof(Float) < 8 && !target::is_gpu) {
    // The usual case of a sparse scatter needs no loop.
    if (window.words == 1 && old_plane == 0 && !is_special &&
        !__builtin_add_overflow(words[0], stored.amount(shift), &carry) && fits(carry, 62) &&
        carry != 0) {
      head.put(carry, range::least + window.base);
      return head.rounded<range>();
    }
    carry = 0;
  }
  const int last = greater(window.words - 1, old_plane);
  ATOMSPAN_NO_UNROLL
  for (int plane = lesser(old_plane, 0); plane <= last || carry != 0; ++plane) {
    const lib::int64_t word = plane >= 0 && plane < window.words ? words[plane] : 0;
    lib::int64_t total = carry + static_cast<unsigned>(word);
    carry = word >> 32;
    if (plane == old_plane) {
      total += static_cast<unsigned>(stored.significand) << shift;
      carry += lib::int64_t{stored.significand} >> (32 - shift);
    }
    // Digits of either sign, so that a negative sum does not borrow all the way up.
    const auto digit = static_cast<int>(total);
    carry += (total - digit) >> 32;
    if (digit != 0) head.put(digit, range::least + window.base + 32 * plane);
  }
  if (head.is_zero() && !takes_part) return old;
  return is_special ? value_of_kinds<Float>(stored.kinds()) : head.rounded<range>();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
