// The parameter that takes a memory order and fits it to the operation.
#pragma once

#include <atomspan/detail/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Specialised by interop.hpp, with `convert`, for the orders of other libraries.
template <class Order>
struct foreign_order {};

enum class access { read, write, update };

template <access Access>
class order_argument {
 public:
  ATOMSPAN_FUNCTION constexpr order_argument(memory_order order)
      : value(fits(order) ? order : memory_order::seq_cst) {}

  template <memory_order Order>
  ATOMSPAN_FUNCTION constexpr order_argument(order_constant<Order> /*order*/) : value(Order) {
    static_assert(Access != access::read || fits(Order),
                  "atomspan: a load, a wait or a failed compare-exchange cannot release; use "
                  "order::relaxed, order::acquire or order::seq_cst");
    static_assert(Access != access::write || fits(Order),
                  "atomspan: a store or a store_x update cannot acquire; use order::relaxed, "
                  "order::release or order::seq_cst");
  }

  template <class Order>
    requires requires(Order order) { foreign_order<Order>::convert(order); }
  ATOMSPAN_FUNCTION constexpr order_argument(Order order)
      : order_argument(foreign_order<Order>::convert(order)) {}

  memory_order value;

 private:
  ATOMSPAN_FUNCTION static constexpr bool fits(memory_order order) {
    if (Access == access::read) return for_read(order) == order;
    return Access == access::update || for_write(order) == order;
  }
};

using read_order = order_argument<access::read>;
using write_order = order_argument<access::write>;
using update_order = order_argument<access::update>;

}  // namespace ATOMSPAN_NAMESPACE::detail
