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
  const bool too_large = is_negative(nearest) != is_negative(left_out);
  const auto odd = (to_word(nearest) - (too_large ? 1U : 0U)) | 1U;
  return is_zero(left_out) ? nearest : detail::bit_cast<Float>(odd);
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

/// A rounded sum, if it could be told.
template <class Float>
struct rounding_result {
  Float value;
  bool is_known;
};

/// The sum lies within about `slack` of high + low.
struct expansion {
  ATOMSPAN_DEVICE void add(double term) { add_small(add_with_error(high, term)); }
  ATOMSPAN_DEVICE void add_small(double term) {
    slack = plus(slack, size_of(add_with_error(low, term)));
  }

  double high = 0;
  double low = 0;
  double slack = 0;
};

/// The old value plus the sum, rounded once, if the slack allows only one answer.
template <class Float>
ATOMSPAN_RARE_DEVICE rounding_result<Float> round_with_slack(expansion sum, Float old) {
  const bool is_nothing = is_zero(plus(sum.high, sum.low));
  sum.add(detail::as_double(old));
  if (is_zero(sum.slack))
    return {is_nothing ? old : detail::nearest_to<Float>(sum.high, sum.low), true};
  // The margin covers the roundings of the slack, and those of these two bounds.
  const double margin =
      plus(plus(sum.slack, sum.slack), platform::exact_product(size_of(sum.low), 0x1p-51));
  const auto lower = detail::nearest_to<Float>(sum.high, minus(sum.low, margin));
  const auto upper = detail::nearest_to<Float>(sum.high, plus(sum.low, margin));
  return {lower,
          to_word(lower) == to_word(upper) && magnitude_bits(sum.slack) < infinity_bits<double>};
}

/// The same for the usual sum, which one double holds, or two for a double's. It has no branch, so
/// that several can go side by side.
template <class Float>
ATOMSPAN_DEVICE rounding_result<Float> round_quickly(expansion sum, Float old) {
  constexpr bool has_two = sizeof(Float) == 8;
  const bool is_nothing = is_zero(has_two ? plus(sum.high, sum.low) : sum.high);
  const double error = add_with_error(sum.high, detail::as_double(old));
  const double rest =
      has_two ? add_with_error(sum.low, error) : plus(size_of(sum.low), size_of(error));
  const auto rounded = detail::nearest_to<Float>(has_two ? plus(sum.high, sum.low) : sum.high);
  return {is_nothing ? old : rounded, is_zero(plus(size_of(rest), sum.slack))};
}

/// Adds sum_of(j) onto values[j], for each j whose bit is `due`. Returns the bits of those that it
/// cannot tell, and leaves them as they were.
template <int Count, class Float, class SumOf>
ATOMSPAN_DEVICE unsigned round_all_onto(Float (&values)[Count], unsigned due, const SumOf& sum_of) {
  const auto try_each = [&](const auto& round) ATOMSPAN_INLINED {
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      const rounding_result<Float> made = round(j);
      const bool takes = made.is_known && (due >> j & 1U) != 0;
      values[j] = takes ? made.value : values[j];
      due ^= takes ? 1U << j : 0;
    }
  };
  try_each([&](int j) ATOMSPAN_INLINED { return detail::round_quickly(sum_of(j), values[j]); });
  if (due != 0) [[unlikely]] {
    try_each([&](int j) ATOMSPAN_INLINED {
      return (due >> j & 1U) == 0 ? rounding_result<Float>{}
                                  : detail::round_with_slack(sum_of(j), values[j]);
    });
  }
  return due;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
