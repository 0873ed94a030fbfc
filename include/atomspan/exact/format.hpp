// How an exact sum is spread over 64-bit words.
//
// A sum is one long integer. Word k counts units of 2^(lowest + k * spacing), and has room for far
// more than one digit, so an update needs no carry. The last of these words, the top, lies higher
// and takes only carries. One more records infinities and NaNs. Word k of every cell lies in plane
// k, so the words that no term reaches stay out of the cache.
#pragma once

#include <atomspan/core/floats.hpp>

namespace ATOMSPAN_NAMESPACE {

/// Terms are rounded to multiples of 2^low, ties to even. One of 2^high or more is a fault.
struct fixed_range {
  int low;
  int high;
};

/// Every term is taken as it is.
inline constexpr fixed_range full_range{-0x7fffffff, 0x7fffffff};

namespace detail {

ATOMSPAN_FUNCTION constexpr int lesser(int a, int b) { return a < b ? a : b; }
ATOMSPAN_FUNCTION constexpr int greater(int a, int b) { return a < b ? b : a; }

template <class Float>
struct float_range {
  using number = Float;
  static constexpr int precision = fraction_bits<Float> + 1;
  /// No Float reaches 2^beyond, and all are multiples of 2^least.
  static constexpr int beyond = 1 << (8 * int{sizeof(Float)} - precision - 1);
  static constexpr int least = 3 - beyond - precision;
};

/// No term's digit has more bits. carrying.hpp says why.
inline constexpr int widest_digit = 42;

/// A digit of this many bits holds a whole significand, wherever between two words it starts.
ATOMSPAN_FUNCTION constexpr int digit_bits_for(int precision, int spacing) {
  return lesser(precision + spacing - 1, widest_digit);
}

/// A float is then one digit, and a double two or three. Up to 64 bits take two words in all.
ATOMSPAN_FUNCTION constexpr int spacing_for(int precision, int bits) {
  if (bits > 64) return precision > widest_digit ? 32 : 16;
  int spacing = 16;
  while (spacing + digit_bits_for(precision, spacing) < bits) ++spacing;
  return spacing;
}

/// How many more words `bits` reach than the first.
ATOMSPAN_FUNCTION constexpr int further_words(int bits, int digit_bits, int spacing) {
  return (greater(bits - digit_bits, 0) + spacing - 1) / spacing;
}

namespace exposed {
template <class Float, int Low, int High>
struct exact_format {
  static_assert(one_of<Float, float, double>,
                "atomspan: exact sums are of float or double; convert a narrower term to float, "
                "and add integers through an atomic view");
  using number = Float;
  static constexpr fixed_range range{Low, High};
  static constexpr bool is_fixed = Low != full_range.low || High != full_range.high;

  /// Any other type should meet the assertion alone.
  using limits = float_range<lib::conditional_t<sizeof(Float) == 4, float, double>>;
  static constexpr int precision = limits::precision;
  static constexpr int beyond = limits::beyond;
  static constexpr int least = limits::least;

  /// Starting 18 bits lower centres a window on 1, so that the commonest magnitudes share one.
  static constexpr int lowest = is_fixed ? greater(Low, least) : least - 18;
  static constexpr int high = lesser(High, beyond);
  static_assert(lowest < high,
                "atomspan: fixed_range{low, high} needs low < high, as exponents of two that the "
                "type can reach");
  static constexpr int bits = high - lowest;

  static constexpr int spacing = spacing_for(precision, bits);
  static constexpr int digit_bits = digit_bits_for(precision, spacing);
  /// A settled word has no more bits, and the top lies this far above the word below it. So it
  /// holds 2^61 of the largest terms.
  static constexpr int settled_bits = 40;

  /// Terms that start in the same few words are scaled alike, so that a warp can combine them.
  static constexpr int window_words = 32 / spacing;
  static constexpr int window_bits = window_words * spacing;
  static constexpr int term_bits = lesser(precision + window_bits - 1, bits);
  static constexpr int term_digits = further_words(term_bits, digit_bits, spacing) + 1;

  /// Up to 64 bits get no more words than they need, so the highest terms must stop short. A wider
  /// range has a word for each digit of every term.
  static constexpr bool is_tight = bits <= 64;
  static constexpr int top = is_tight
                                 ? further_words(bits, digit_bits, spacing) + 1
                                 : (bits - precision) / window_bits * window_words + term_digits;
  static constexpr int specials = top + 1;
  static constexpr int planes = specials + 1;

  /// The bits from a word to the next.
  ATOMSPAN_FUNCTION static constexpr int width(int plane) {
    return plane + 1 < top ? spacing : settled_bits;
  }
};
}  // namespace exposed

template <class T, fixed_range Range>
using format_for = exact_format<lib::remove_const_t<T>, Range.low, Range.high>;

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
