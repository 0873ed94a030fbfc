// What indexing a block_accumulator gives.
#pragma once

#include <atomspan/reduce/reducer.hpp>
#include <atomspan/views/cell_elements.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

/// Takes the accumulator's operation, under the reference's name for it, and returns nothing.
template <class Accumulator, class Element, class Op>
class accumulator_element {
  using T = typename Element::value_type;
  using operand = operand_t<T>;
  static constexpr bool exact = integer<T>;

 public:
  template <class Elements, class... Index>
  ATOMSPAN_FUNCTION accumulator_element(const Accumulator& owner, const Elements& elements,
                                        Index... indices)
      : owner_(owner), element_(elements(indices...)) {}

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

  // Not a lambda, since NVRTC takes a generic one for host code.
  struct taking {
    template <class Cell>
    ATOMSPAN_FUNCTION void operator()(const Cell& cell) const {
      owner.out_.take(owner.table_, cell, held);
    }
    const Accumulator& owner;
    state held;
  };

  ATOMSPAN_FUNCTION void take(state held) const {
    cell_access::with_cell(element_, held, taking{owner_, held});
  }

  const Accumulator& owner_;
  Element element_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
