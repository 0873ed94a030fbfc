// What each operation means, on every back end: op(stored, operand) is the new value.
#pragma once

#include <atomspan/core/narrow_floats.hpp>
#include ATOMSPAN_PLATFORM_CORE(arithmetic.hpp)
#include ATOMSPAN_TARGET_CORE(arithmetic.hpp)

namespace ATOMSPAN_NAMESPACE {
namespace detail {

/// The type that Float is computed in. A float holds twice a 16-bit format's digits and two more,
/// so rounding twice gives the same sum or product as rounding once.
template <float_format Float>
ATOMSPAN_FUNCTION auto widen(Float value) {
  if constexpr (lib::is_same_v<Float, binary16>) {
    return target::to_float(value);
  } else if constexpr (lib::is_same_v<Float, brain16>) {
    return float_from_bits(value);
  } else {
    return value;
  }
}

template <float_format Float, class Wide>
ATOMSPAN_FUNCTION Float narrow(Wide value) {
  if constexpr (lib::is_same_v<Float, binary16>) {
    return target::to_binary16(value);
  } else if constexpr (lib::is_same_v<Float, brain16>) {
    return brain16_from_bits(value);
  } else {
    return value;
  }
}

/// Integers are computed as unsigned, and at least as wide as int, so that they wrap.
template <integer Number>
ATOMSPAN_FUNCTION constexpr auto wrapping(Number value) {
  return static_cast<word_t<Number>>(value) + 0U;
}

template <class Number>
ATOMSPAN_FUNCTION Number negated(Number value) {
  if constexpr (is_pack<Number>) {
    for (auto& lane : value.lane) lane = negated(lane);
    return value;
  } else if constexpr (float_format<Number>) {
    return detail::bit_cast<Number>(static_cast<word_t<Number>>(to_word(value) ^ sign_bit<Number>));
  } else {
    return static_cast<Number>(0U - wrapping(value));
  }
}

namespace exposed {
struct add_op {
  template <integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number operand) const {
    return static_cast<Number>(wrapping(stored) + wrapping(operand));
  }
  template <float_format Float>
  ATOMSPAN_FUNCTION Float operator()(Float stored, Float operand) const {
    return narrow<Float>(target::exact_sum(widen(stored), widen(operand)));
  }
};

struct multiply_op {
  template <integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number operand) const {
    return static_cast<Number>(wrapping(stored) * wrapping(operand));
  }
  template <float_format Float>
  ATOMSPAN_FUNCTION Float operator()(Float stored, Float operand) const {
    return narrow<Float>(target::exact_product(widen(stored), widen(operand)));
  }
};

enum class toward { least, greatest };
enum class nans { propagate, ignore };

template <toward End, nans Nans>
struct extremum_op {
  static constexpr bool greatest = End == toward::greatest;
  static constexpr bool ignores_nan = Nans == nans::ignore;

  template <integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number operand) const {
    return beats(operand, stored) ? operand : stored;
  }
  template <float_format Float>
  ATOMSPAN_FUNCTION Float operator()(Float stored, Float operand) const {
#if !__FINITE_MATH_ONLY__
    // A strict win settles it in one instruction, and is a true win even if subnormals are flushed.
    if constexpr (lib::is_floating_point_v<Float>) {
      if (beats(stored, operand)) return stored;
      if (beats(operand, stored)) return operand;
    }
#endif
    const bool replace = is_nan(stored) || is_nan(operand)
                             ? !is_nan(ignores_nan ? operand : stored)
                             : beats(order_key(operand), order_key(stored));
    return replace ? operand : stored;
  }

 private:
  template <class Number>
  ATOMSPAN_FUNCTION static bool beats(Number a, Number b) {
    return greatest ? a > b : a < b;
  }
};

using minimum_op = extremum_op<toward::least, nans::propagate>;
using maximum_op = extremum_op<toward::greatest, nans::propagate>;
using fmin_op = extremum_op<toward::least, nans::ignore>;
using fmax_op = extremum_op<toward::greatest, nans::ignore>;

struct and_op {
  template <integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number operand) const {
    return static_cast<Number>(stored & operand);
  }
};

struct or_op {
  template <integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number operand) const {
    return static_cast<Number>(stored | operand);
  }
};

struct xor_op {
  template <integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number operand) const {
    return static_cast<Number>(stored ^ operand);
  }
};

struct increment_op {
  template <unsigned_integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number limit) const {
    return stored >= limit ? Number{0} : static_cast<Number>(stored + 1U);
  }
};

struct decrement_op {
  template <unsigned_integer Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number limit) const {
    return stored == 0 || stored > limit ? limit : static_cast<Number>(stored - 1U);
  }
};

struct exchange_op {
  template <class Number>
  ATOMSPAN_FUNCTION Number operator()(Number /*stored*/, Number operand) const {
    return operand;
  }
};
}  // namespace exposed

template <class Op>
concept bitwise = one_of<Op, and_op, or_op, xor_op>;

template <class Op>
concept extremum = one_of<Op, minimum_op, maximum_op, fmin_op, fmax_op>;

/// Its operands may be applied in any order and grouping.
template <class Op>
concept in_any_order = one_of<Op, add_op, multiply_op> || bitwise<Op> || extremum<Op>;

template <class Op>
concept operation = in_any_order<Op> || one_of<Op, increment_op, decrement_op, exchange_op>;

}  // namespace detail

/// Names of operations, for `is_native`, `scatter_reduce` and `block_accumulator`.
namespace op {
ATOMSPAN_CONSTANT detail::add_op add{};
ATOMSPAN_CONSTANT detail::multiply_op multiply{};
ATOMSPAN_CONSTANT detail::minimum_op minimum{};
ATOMSPAN_CONSTANT detail::maximum_op maximum{};
ATOMSPAN_CONSTANT detail::fmin_op fmin{};
ATOMSPAN_CONSTANT detail::fmax_op fmax{};
ATOMSPAN_CONSTANT detail::and_op bitwise_and{};
ATOMSPAN_CONSTANT detail::or_op bitwise_or{};
ATOMSPAN_CONSTANT detail::xor_op bitwise_xor{};
ATOMSPAN_CONSTANT detail::increment_op increment{};
ATOMSPAN_CONSTANT detail::decrement_op decrement{};
ATOMSPAN_CONSTANT detail::exchange_op exchange{};
}  // namespace op

}  // namespace ATOMSPAN_NAMESPACE
