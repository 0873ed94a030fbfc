// An exact sum, rounded to a double, over a count: the same bits under any compiler's flags.
#pragma once

#include <atomspan/core/operations.hpp>
#include <atomspan/exact/window.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// By long division, for a finite dividend that is not zero.
ATOMSPAN_FUNCTION double quotient_by_digits(double dividend, lib::int64_t count) {
  const split_float<double> split(dividend);
  const auto size = to_word(split.significand < 0 ? -split.significand : split.significand);
  lib::uint64_t quotient = size / to_word(count);
  lib::uint64_t rest = size % to_word(count);
  int exponent = float_range<double>::least + split.position;
  ATOMSPAN_NO_UNROLL
  for (; quotient >> 56 == 0; --exponent) {
    const bool goes = 2 * rest >= to_word(count);
    quotient = 2 * quotient + (goes ? 1 : 0);
    rest = 2 * rest - (goes ? to_word(count) : 0);
  }
  const auto marked = static_cast<lib::int64_t>(quotient | (rest != 0 ? 1 : 0));
  leading_bits head;
  head.put(split.significand < 0 ? -marked : marked, exponent);
  return head.rounded<float_range<double>>();
}

/// Divides by a count, with one rounding to nearest even. A compiler's division may be approximate,
/// and so is only the first guess.
class count_divisor {
 public:
  ATOMSPAN_FUNCTION explicit count_divisor(lib::int64_t count)
      : count_(static_cast<double>(count)), inverse_(opaque(1 / opaque(count_))) {}

  /// Such a quotient lies at least 2^-86 of itself from a tie, and one correction comes nearer.
  ATOMSPAN_FUNCTION bool is_quick_for(double dividend) const {
    const auto size = magnitude_bits(dividend);
    return count_ < 0x1p32 && (size == 0 || (size > to_word(0x1p-900) && size < to_word(0x1p900)));
  }

  ATOMSPAN_FUNCTION double quick_quotient_of(double dividend) const {
    const double guess = target::exact_product(dividend, inverse_);
    return target::exact_fma(target::exact_fma(-guess, count_, dividend), inverse_, guess);
  }

 private:
  double count_;
  double inverse_;
};

/// For a finite value.
template <class Float>
ATOMSPAN_FUNCTION Float rounded_by_digits(double value) {
  const split_float<double> split(value);
  if (split.significand == 0)
    return is_negative(value) ? negative_zero<Float>() : detail::bit_cast<Float>(word_t<Float>{0});
  leading_bits head;
  head.put(split.significand, float_range<double>::least + split.position);
  return head.rounded<float_range<Float>>();
}

/// The mean of `count` terms, whose sum is in `words`. `kinds` are the special values among them.
template <class Float, class Word>
ATOMSPAN_FUNCTION Float rounded_mean(sum_words<Word> words, digit_window window, int kinds,
                                     lib::int64_t count) {
  if (kinds != 0) return value_of_kinds<Float>(kinds);
  window.base += float_range<Float>::least - float_range<double>::least;
  const double sum = detail::rounded_onto(0.0, words, window, 0);
  if (magnitude_bits(sum) == infinity_bits<double>)
    return value_of_kinds<Float>(split_float<double>(sum).kinds());
  const count_divisor by(count);
  // The long division takes no zero, and the quick one is right for it whatever the count.
  const double mean = by.is_quick_for(sum) || magnitude_bits(sum) == 0
                          ? by.quick_quotient_of(sum)
                          : quotient_by_digits(sum, count);
  if constexpr (sizeof(Float) == 8) {
    return mean;
  } else {
    return detail::rounded_by_digits<Float>(mean);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
