// An exact sum as a few doubles, for a GPU's registers.
//
// Each part takes the rounding errors of the one before. Those of the last are only bounded, which
// is nearly always enough to round by. Where it is not, the caller turns to the digits of
// window.hpp. An infinity, a NaN or an overflow makes the bound a NaN, and so goes the same way.
#pragma once

#include <atomspan/core/operations.hpp>
#include <atomspan/exact/format.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

ATOMSPAN_DEVICE double plus(double a, double b) { return platform::exact_sum(a, b); }
ATOMSPAN_DEVICE double minus(double a, double b) { return platform::exact_sum(a, -b); }
ATOMSPAN_DEVICE double size_of(double value) { return __builtin_fabs(value); }

/// By its bits, since a compiler may assume that no NaN is compared.
ATOMSPAN_DEVICE bool is_zero(double value) { return magnitude_bits(value) == 0; }

/// Adds the term to the sum, and returns the rounding error: Knuth's TwoSum.
ATOMSPAN_DEVICE double add_with_error(double& sum, double term) {
  const double before = sum;
  sum = plus(before, term);
  const double taken = minus(sum, before);
  return plus(minus(before, minus(sum, taken)), minus(term, taken));
}

template <class Float>
ATOMSPAN_DEVICE double as_double(Float value) {
  if constexpr (sizeof(Float) == 8) {
    return value;
  } else {
    return platform::to_double(detail::widen(value));
  }
}

/// Rounds to odd, given the nearest number and what it left out. Two more bits than the final
/// format has are then enough for the second rounding to be right.
template <class Float>
ATOMSPAN_DEVICE Float made_odd(Float nearest, double left_out) {
  if (is_zero(left_out)) return nearest;
  const bool too_large = is_negative(nearest) != is_negative(left_out);
  return detail::bit_cast<Float>((to_word(nearest) - (too_large ? 1U : 0U)) | 1U);
}

/// For a finite value, or one rounded to odd.
template <class Float>
ATOMSPAN_DEVICE Float nearest_to(double value) {
  if constexpr (sizeof(Float) == 8) {
    return value;
  } else {
    const float single = platform::nearest_float(value);
    if constexpr (sizeof(Float) == 4) {
      return single;
    } else {
      return narrow<Float>(made_odd(single, minus(value, platform::to_double(single))));
    }
  }
}

template <class Float>
ATOMSPAN_DEVICE Float nearest_to(double high, double low) {
  const double error = add_with_error(high, low);
  return detail::nearest_to<Float>(sizeof(Float) == 8 ? high : made_odd(high, error));
}

/// The sum lies within about `slack` of high + low.
struct expansion {
  ATOMSPAN_DEVICE void add(double term) { add_small(add_with_error(high, term)); }
  ATOMSPAN_DEVICE void add_small(double term) {
    slack = plus(slack, size_of(add_with_error(low, term)));
  }

  /// As `rounded_onto`, in place. False if it cannot tell.
  template <class Float>
  ATOMSPAN_DEVICE bool round_onto(Float& value) const {
    expansion total = *this;
    const double error = add_with_error(total.high, detail::as_double(value));
    if ((to_word(error) | to_word(low) | to_word(slack)) << 1 == 0) {
      if (!is_zero(high)) value = detail::nearest_to<Float>(total.high);
      return true;
    }
    total.add_small(error);
    if (is_zero(total.slack)) {
      if (!is_zero(plus(high, low))) value = detail::nearest_to<Float>(total.high, total.low);
      return true;
    }
    if (magnitude_bits(total.slack) >= infinity_bits<double>) return false;
    // The margin covers the roundings of the slack, and those of these two bounds.
    const double margin = plus(plus(total.slack, total.slack),
                               platform::exact_product(size_of(total.low), 0x1p-51));
    value = detail::nearest_to<Float>(total.high, minus(total.low, margin));
    const auto other = detail::nearest_to<Float>(total.high, plus(total.low, margin));
    return to_word(value) == to_word(other);
  }

  double high = 0;
  double low = 0;
  double slack = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
