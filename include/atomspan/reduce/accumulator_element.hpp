// What indexing a block_accumulator gives.
#pragma once

#include <atomspan/reduce/reducer.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

/// Takes the accumulator's operation, under the reference's name for it, and returns nothing.
template <class Accumulator, class Cell, class Op>
class accumulator_element {
  using T = typename Cell::value_type;
  using operand = operand_t<T>;
  static constexpr bool exact = integer<T>;

 public:
  template <class Cells, class... Index>
  ATOMSPAN_FUNCTION accumulator_element(const Accumulator& owner, const Cells& cells,
                                        Index... indices)
      : owner_(owner), cell_(cells(indices...)) {}

  ATOMSPAN_FUNCTION void update(operand value) const { take(lifted(value)); }

  // clang-format off
  ATOMSPAN_FUNCTION void store_sub(operand v) const requires one_of<Op, add_op> { take(negated(lifted(v))); }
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
  using state = typename reducer_for<Op, T>::state;

  ATOMSPAN_FUNCTION static state lifted(const T& value) {
    return detail::lift_value<reducer_for<Op, T>>(value);
  }

  ATOMSPAN_FUNCTION void take(state held) const {
    if constexpr (!Cell::may_be_dropped) {
      owner_.take(cell_.checked(held), held);
    } else if (!cell_.dropped()) {
      owner_.take(cell_, held);
    }
  }

  const Accumulator& owner_;
  Cell cell_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
