// The parameter that takes a memory order and fits it to the operation.
#pragma once

#include <atomspan/core/memory_model.hpp>
#include <atomspan/core/traits.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <auto Enumerator, int Number>
concept numbered = (static_cast<int>(Enumerator) == Number);

/// The standard's enumeration or libcu++'s, known by its form, since <atomic> is slow to include.
template <class Order>
concept standard_order =
    lib::is_enum_v<Order> && ((numbered<Order::consume, 1> && numbered<Order::seq_cst, 5>) ||
                              numbered<Order::memory_order_seq_cst, 5>);

enum class access { read, write, update };

template <access Access>
class order_argument {
 public:
  ATOMSPAN_FUNCTION constexpr order_argument(memory_order order) noexcept
      : value(fits(order) ? order : memory_order::seq_cst) {}

  template <memory_order Order>
  ATOMSPAN_FUNCTION constexpr order_argument(order_constant<Order> /*order*/) noexcept
      : value(Order) {
    static_assert(Access != access::read || fits(Order),
                  "atomspan: a load, a wait or a failed compare-exchange cannot release; use "
                  "order::relaxed, order::acquire or order::seq_cst");
    static_assert(Access != access::write || fits(Order),
                  "atomspan: a store or a store_x update cannot acquire; use order::relaxed, "
                  "order::release or order::seq_cst");
  }

  /// It has consume in second place, which every implementation treats as acquire.
  template <standard_order Order>
  ATOMSPAN_FUNCTION constexpr order_argument(Order order) noexcept
      : order_argument(static_cast<memory_order>(static_cast<int>(order) -
                                                 (static_cast<int>(order) < 2 ? 0 : 1))) {}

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
