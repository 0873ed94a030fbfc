// An element of an atomic view, with its bounds check still to make.
//
// A GPU cannot start a load that lies behind a branch. Checking at the moment of indexing would
// make `bins[index[i]].fetch_add(weight[i])` wait for the index before it asks for the weight,
// which costs a third more in shared memory. So the check is made when the element is used, or
// else when it is destroyed.
#pragma once

#include <atomspan/core/memory_model.hpp>
#include <atomspan/span/policies.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

template <class Cell>
class checked_cell {
 public:
  using element_type = typename Cell::element_type;
  using value_type = typename Cell::value_type;
  static constexpr bool may_be_dropped = false;

  ATOMSPAN_FUNCTION checked_cell(Cell cell, bool valid, fault what)
      : cell_(cell), valid_(valid), what_(what) {}
  checked_cell(const checked_cell&) = default;
  checked_cell& operator=(const checked_cell&) = delete;
  ATOMSPAN_FUNCTION ~checked_cell() { checked(); }

  ATOMSPAN_FUNCTION element_type* pointer() const { return checked().pointer(); }
  ATOMSPAN_FUNCTION value_type load(memory_order order) const { return checked().load(order); }

  ATOMSPAN_FUNCTION void store(const value_type& value, memory_order order) const {
    checked(detail::to_word(value)).store(value, order);
  }

  ATOMSPAN_FUNCTION bool compare_exchange(value_type& expected, const value_type& desired,
                                          memory_order order) const {
    return checked(detail::to_word(expected), detail::to_word(desired))
        .compare_exchange(expected, desired, order);
  }

  ATOMSPAN_FUNCTION void wait(const value_type& old, memory_order order) const {
    checked().wait(old, order);
  }

  template <result Result, class Op, class Number>
  ATOMSPAN_FUNCTION Number apply(Op op, Number operand, memory_order order) const {
    return checked(operand).template apply<Result>(op, operand, order);
  }

  template <class Op, class Word>
  ATOMSPAN_FUNCTION Word replace(const Op& op, Word operand, memory_order order) const {
    return checked(operand).replace(op, operand, order);
  }

  template <class Op>
  ATOMSPAN_FUNCTION static bool is_native() {
    return Cell::template is_native<Op>();
  }

  /// The cell, once its index has passed. On the host, indexing has thrown already.
  template <class... Operands>
  ATOMSPAN_FUNCTION const Cell& checked(const Operands&... operands) const {
    if (target::is_gpu && !valid_) [[unlikely]] {
      // Were the operands not needed here, their loads would be moved behind the branch again.
      (target::pretend_to_use(read_bytes<unsigned char>(&operands)), ...);
      target::fail(what_);
    }
    return cell_;
  }

 private:
  Cell cell_;
  bool valid_;
  fault what_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
