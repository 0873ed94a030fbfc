// The policy that gives a view atomic elements.
#pragma once

#include <atomspan/atomic/reference.hpp>
#include <atomspan/views/cell_elements.hpp>
#include <atomspan/views/paired_cell.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

/// What indexing an atomic view gives: the members of a `device_atomic_ref`, to which it converts.
template <class Cell, thread_scope Scope, memory_order Order, assume Assume>
struct view_element : atomic_interface<Cell, Order> {
  using atomic_interface<Cell, Order>::atomic_interface;
  using atomic_interface<Cell, Order>::operator=;
  using atomic_interface<Cell, Order>::operator typename Cell::value_type;

  template <adds_qualifiers<typename Cell::element_type> T>
  ATOMSPAN_FUNCTION operator device_atomic_ref<T, Scope, Order, Assume>() const noexcept {
    T* address = this->address();
    if constexpr (Cell::may_be_dropped) {
      if (address == nullptr) address = spare_cell<T>::address();
    }
    return device_atomic_ref<T, Scope, Order, Assume>(*address);
  }
};

template <thread_scope Scope, memory_order Order, assume Assume>
struct atomic_elements : cell_elements<atomic_elements<Scope, Order, Assume>> {
  template <class T>
  using handle = T*;
  template <class Cell>
  using element = view_element<Cell, Scope, Order, Assume>;

  template <class T, class Layout, class Faults>
  ATOMSPAN_FUNCTION static auto make_cell(T* address, const Layout& layout,
                                          const per_axis<Layout::rank>& at,
                                          const Faults& /*faults*/) {
    if constexpr (pairs_up<T>) {
      const int side = detail::partner_side(address);
      return paired_cell<T, Scope, Assume>{{address}, layout.holds_neighbour(at, side)};
    } else {
      return cell<T, Scope, Assume>{address};
    }
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
