// Reads an enumeration that is numbered as the standard's memory orders are.
#pragma once

#include <atomspan/detail/order_argument.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Order>
struct standard_orders {
  ATOMSPAN_FUNCTION static constexpr memory_order convert(Order order) {
    // They have consume in second place, which every implementation treats as acquire.
    const int number = static_cast<int>(order);
    return static_cast<memory_order>(number < 2 ? number : number - 1);
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail
