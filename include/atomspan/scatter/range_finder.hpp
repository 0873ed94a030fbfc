// Finds the window of digits that some terms reach, in three instructions for each.
#pragma once

#include <atomspan/scatter/notes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// It looks at the top 32 bits of a term.
template <class Float>
class range_finder {
  static constexpr int exponent_shift = 33 - 8 * int{sizeof(Float)} + fraction_bits<Float>;
  static constexpr unsigned one = 1U << exponent_shift;

 public:
  ATOMSPAN_DEVICE void include(Float value) {
    const auto bits = to_word(value);
    unsigned size = 0;  // with the sign shifted out
    if constexpr (sizeof(Float) == 8) {
      size = static_cast<unsigned>(bits >> 32) << 1 | (static_cast<unsigned>(bits) != 0 ? 1U : 0U);
    } else {
      size = unsigned{bits} << (33 - 8 * sizeof(Float));
    }
    // Wrapping takes a zero out of the first, and a special value out of the second.
    least_ = size - 1 < least_ ? size - 1 : least_;
    finite_ = size + one > finite_ ? size + one : finite_;
    greatest_ = size > greatest_ ? size : greatest_;
  }

  /// Whether the exponents of the terms that are not zero differ by no more.
  ATOMSPAN_DEVICE bool spans_at_most(int binades) const {
    return static_cast<int>(greatest_ >> exponent_shift) -
               static_cast<int>(least_ >> exponent_shift) <=
           binades;
  }

  /// Into shared memory.
  ATOMSPAN_DEVICE void report(extremes& positions, unsigned& has_specials) const {
    if (greatest_ + one < one) store_word<thread_scope::block>(has_specials, 1);
    if (finite_ > one)
      positions.include<thread_scope::block>(position_of(least_ + 1), position_of(finite_ - one));
  }

 private:
  ATOMSPAN_DEVICE static int position_of(unsigned size) {
    return greater(static_cast<int>(size >> exponent_shift) - 1, 0);
  }

  unsigned least_ = ~0U;
  unsigned finite_ = 0;
  unsigned greatest_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
