// The policy that gives a view atomic elements.
#pragma once

#include <atomspan/atomic/reference.hpp>
#include <atomspan/span/layout.hpp>
#include <atomspan/views/checked_cell.hpp>
#include <atomspan/views/droppable_cell.hpp>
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
struct atomic_elements {
  static constexpr bool checks_late = true;

  template <class T, class Layout>
  ATOMSPAN_FUNCTION static auto make_cell(T* address, const Layout& layout,
                                          const per_axis<Layout::rank>& at) {
    if constexpr (pairs_up<T>) {
      const int side = detail::partner_side(address);
      return paired_cell<T, Scope, Assume>{{address}, layout.holds_neighbour(at, side)};
    } else {
      return cell<T, Scope, Assume>{address};
    }
  }

  template <class T, class Layout, class Culprit>
  ATOMSPAN_FUNCTION static auto make(T* address, const Layout& layout,
                                     const per_axis<Layout::rank>& at, bool valid,
                                     const Culprit& culprit) {
    using Cell = decltype(make_cell(address, layout, at));
    return view_element<checked_cell<Cell>, Scope, Order, Assume>(
        of_cell{}, make_cell(address, layout, at), valid,
        ATOMSPAN_UNOPTIMISED && valid ? fault{} : culprit());
  }

  template <class T, class Layout>
  ATOMSPAN_FUNCTION static auto make_droppable(T* address, const Layout& layout,
                                               const per_axis<Layout::rank>& at) {
    using Cell = decltype(make_cell(address, layout, at));
    return view_element<droppable_cell<Cell>, Scope, Order, Assume>(of_cell{},
                                                                    make_cell(address, layout, at));
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
