// Values of a narrower type than the output's.
#pragma once

#include <atomspan/atomic/concepts.hpp>
#include <atomspan/exact/rounding.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Number>
struct lane_type {
  using type = Number;
  static constexpr int count = 1;
};
template <class Float, int Lanes>
struct lane_type<pack<Float, Lanes>> {
  using type = Float;
  static constexpr int count = Lanes;
};
template <class Number>
using component_t = typename lane_type<Number>::type;

/// The bits of its magnitude.
template <integer Integer>
inline constexpr int magnitude_digits =
    8 * int{sizeof(Integer)} - (signed_integer<Integer> ? 1 : 0);

/// Whether every value of From is one of To.
template <class From, class To>
consteval bool is_lossless() {
  if constexpr (one_of<From, To, bool>) {
    return one_of<From, To> || integer<To> || floating<To>;
  } else if constexpr (integer<From> && integer<To>) {
    return magnitude_digits<From> <= magnitude_digits<To> &&
           (signed_integer<To> || !signed_integer<From>);
  } else if constexpr (integer<From> && floating<To>) {
    return magnitude_digits<From> <= float_range<format_t<To>>::precision;
  } else if constexpr ((floating<From> && floating<To>) || (packed<From> && packed<To>)) {
    using from = lane_type<number_t<From>>;
    using to = lane_type<number_t<To>>;
    return from::count == to::count && (one_of<typename from::type, typename to::type> ||
                                        sizeof(typename from::type) < sizeof(typename to::type));
  } else {
    return false;
  }
}

template <class Float>
ATOMSPAN_FUNCTION Float quiet_nan() {
  return special_value<Float>(plus_infinity + minus_infinity);
}

/// For numbers that `is_lossless` allows. Machines differ in what they keep of a NaN, so every one
/// becomes the same.
template <class To, class From>
ATOMSPAN_FUNCTION To converted(From value) {
  if constexpr (one_of<From, To>) {
    return value;
  } else if constexpr (is_pack<To>) {
    To made{};
    for (int i = 0; i < To::lanes; ++i) made.lane[i] = converted<component_t<To>>(value.lane[i]);
    return made;
  } else if constexpr (integer<From> && float_format<To> && sizeof(To) == 2) {
    return narrow<To>(static_cast<float>(value));
  } else if constexpr (integer<From>) {
    return static_cast<To>(value);
  } else if constexpr (one_of<To, float>) {
    return is_nan(value) ? quiet_nan<To>() : widen(value);
  } else {
    return is_nan(value) ? quiet_nan<To>() : target::to_double(widen(value));
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
