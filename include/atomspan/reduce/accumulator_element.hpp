// What indexing a block_accumulator gives.
#pragma once

#include <atomspan/reduce/reducer.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

/// Takes the accumulator's operation, under the reference's name for it, and returns nothing.
template <class Accumulator, class T, class Op>
class accumulator_element {
  using operand = operand_t<T>;
  static constexpr bool exact = integer<T>;

 public:
  ATOMSPAN_FUNCTION accumulator_element(const Accumulator& owner, T* address)
      : owner_(owner), address_(address) {}

  ATOMSPAN_FUNCTION void update(operand value) const {
    owner_.take(address_, detail::lift_value<reducer_for<Op, T>, T>(value));
  }

  // clang-format off
  ATOMSPAN_FUNCTION void store_sub(operand v) const requires one_of<Op, add_op> { owner_.take(address_, negated(detail::lift_value<reducer_for<Op, T>, T>(v))); }
  ATOMSPAN_FUNCTION void store_add(operand v) const requires one_of<Op, add_op> { update(v); }
  ATOMSPAN_FUNCTION void store_mul(operand v) const requires one_of<Op, multiply_op> { update(v); }
  ATOMSPAN_FUNCTION void store_and(operand v) const requires one_of<Op, and_op> { update(v); }
  ATOMSPAN_FUNCTION void store_or(operand v) const requires one_of<Op, or_op> { update(v); }
  ATOMSPAN_FUNCTION void store_xor(operand v) const requires one_of<Op, xor_op> { update(v); }
  ATOMSPAN_FUNCTION void store_min(operand v) const requires(one_of<Op, fmin_op> || (exact && one_of<Op, minimum_op>)) { update(v); }
  ATOMSPAN_FUNCTION void store_max(operand v) const requires(one_of<Op, fmax_op> || (exact && one_of<Op, maximum_op>)) { update(v); }
  ATOMSPAN_FUNCTION void store_fminimum(operand v) const requires(!exact && one_of<Op, minimum_op>) { update(v); }
  ATOMSPAN_FUNCTION void store_fmaximum(operand v) const requires(!exact && one_of<Op, maximum_op>) { update(v); }
  ATOMSPAN_FUNCTION void operator+=(operand v) const requires one_of<Op, add_op> { update(v); }
  ATOMSPAN_FUNCTION void operator-=(operand v) const requires one_of<Op, add_op> { store_sub(v); }
  ATOMSPAN_FUNCTION void operator&=(operand v) const requires one_of<Op, and_op> { update(v); }
  ATOMSPAN_FUNCTION void operator|=(operand v) const requires one_of<Op, or_op> { update(v); }
  ATOMSPAN_FUNCTION void operator^=(operand v) const requires one_of<Op, xor_op> { update(v); }
  // clang-format on

 private:
  const Accumulator& owner_;
  T* address_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
