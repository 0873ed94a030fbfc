// Rounds an exact sum once, to nearest even, with integers alone.
#pragma once

#include <atomspan/exact/carrying.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The head of a long integer whose digits come from the lowest up. Each digit outweighs all before
/// it, so 64 bits of those are enough. The last of them says whether any more were set.
class leading_bits {
 public:
  /// `digit` is not zero, and what came before is at most about half of one of its units.
  ATOMSPAN_FUNCTION void put(lib::int64_t digit, int exponent) {
    int gap = is_zero() ? 0 : lesser(exponent - exponent_, 128);
    ATOMSPAN_NO_UNROLL
    for (; gap > 0; gap -= 63) shift_down(lesser(gap, 63));
    whole_ += digit;
    exponent_ = exponent;
  }

  ATOMSPAN_FUNCTION bool is_zero() const { return whole_ == 0 && fraction_ == 0; }

  template <class Format, class Float = typename Format::number>
  ATOMSPAN_FUNCTION Float rounded() {
    using Bits = word_t<Float>;
    if (is_zero()) return detail::bit_cast<Float>(Bits{0});
    const Bits sign = whole_ < 0 ? sign_bit<Float> : Bits{0};
    if (whole_ < 0) {
      whole_ = ~whole_ + (fraction_ == 0 ? 1 : 0);
      fraction_ = 0 - fraction_;
    }
    // The fraction, at least a quarter, then has its leading bit at 61.
    const auto upper = static_cast<lib::uint64_t>(whole_) << 1 | fraction_ >> 63;
    const int length = upper == 0 ? 0 : 64 - target::leading_zeros(upper);
    shift_down(lesser(length + 1, 63));
    if (length + 1 > 63) shift_down(length + 1 - 63);
    const int last_bit = exponent_ + length + 1 - 64;

    const int unit = greater(last_bit + 62 - Format::precision, Format::least);
    if (unit + Format::precision > Format::beyond)
      return detail::bit_cast<Float>(static_cast<Bits>(sign | infinity_bits<Float>));
    // The leading bit, and any carry of the rounding, add to the exponent.
    const auto significand = static_cast<Bits>(rounded_shift(fraction_, unit - last_bit));
    const auto exponent = static_cast<Bits>(unit - Format::least) << (Format::precision - 1);
    return detail::bit_cast<Float>(static_cast<Bits>(sign | (exponent + significand)));
  }

 private:
  /// By 1 to 63 bits.
  ATOMSPAN_FUNCTION void shift_down(int bits) {
    const bool lost = fraction_ << (64 - bits) != 0;
    fraction_ =
        static_cast<lib::uint64_t>(whole_) << (64 - bits) | fraction_ >> bits | (lost ? 1U : 0U);
    whole_ >>= bits;
  }

  // The value is (whole + fraction / 2^64) * 2^exponent.
  lib::int64_t whole_ = 0;
  lib::uint64_t fraction_ = 0;
  int exponent_ = 0;
};

template <class Float>
ATOMSPAN_FUNCTION Float special_value(lib::int64_t kinds) {
  using Bits = word_t<Float>;
  constexpr Bits quiet = Bits{1} << (fraction_bits<Float> - 1);
  const Bits rest =
      kinds == plus_infinity ? 0 : (kinds == minus_infinity ? sign_bit<Float> : quiet);
  return detail::bit_cast<Float>(static_cast<Bits>(infinity_bits<Float> | rest));
}

/// For a cell that nobody updates.
template <class Format, class Float = typename Format::number>
ATOMSPAN_FUNCTION Float rounded_sum(const cell_words& words, const used_planes<Format>& used) {
  if (used.specials && words[Format::specials] != 0)
    return special_value<Float>(specials_in(words[Format::specials]));
  leading_bits head;
  lib::int64_t carry = 0;
  int exponent = Format::lowest + lesser(used.first, Format::top - 1) * Format::spacing +
                 (used.first == Format::top ? Format::settled_bits : 0);
  for (int plane = used.first; plane <= used.last; exponent += Format::width(plane++)) {
    const int width = Format::width(plane);
    const lib::int64_t total = (used.has(plane) ? words[plane] : 0) + carry;
    // Digits of either sign, so that a negative sum does not borrow all the way up.
    carry = plane == used.last ? 0 : ((total >> (width - 1)) + 1) >> 1;
    const auto digit = static_cast<lib::int64_t>(to_word(total) - (to_word(carry) << width));
    if (digit != 0) head.put(digit, exponent);
  }
  return head.rounded<Format>();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
