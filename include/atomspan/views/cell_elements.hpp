// What the policies share whose elements hold a cell.
#pragma once

#include <atomspan/atomic/interface.hpp>
#include <atomspan/span/layout.hpp>
#include <atomspan/views/checked_cell.hpp>
#include <atomspan/views/droppable_cell.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace exposed {
/// `Policy` has `make_cell`, and names the `element` that holds one.
template <class Policy>
struct cell_elements {
  static constexpr bool checks_late = true;

  template <class T, class Handle, class Layout, class Faults, class Culprit>
  ATOMSPAN_FUNCTION static auto make(Handle address, const Layout& layout,
                                     const per_axis<Layout::rank>& at, const Faults& faults,
                                     bool valid, const Culprit& culprit) {
    using Cell = decltype(Policy::template make_cell<T>(address, layout, at, faults));
    return typename Policy::template element<checked_cell<Cell>>(
        of_cell{}, Policy::template make_cell<T>(address, layout, at, faults), valid,
        ATOMSPAN_UNOPTIMISED && valid ? fault{} : culprit());
  }

  template <class T, class Handle, class Layout, class Faults>
  ATOMSPAN_FUNCTION static auto make_droppable(Handle address, const Layout& layout,
                                               const per_axis<Layout::rank>& at,
                                               const Faults& faults) {
    using Cell = decltype(Policy::template make_cell<T>(address, layout, at, faults));
    return typename Policy::template element<droppable_cell<Cell>>(
        of_cell{}, Policy::template make_cell<T>(address, layout, at, faults));
  }

 private:
  friend Policy;
  cell_elements() = default;
};
}  // namespace exposed

struct cell_access {
  /// Calls use(cell) with an element's plain cell, unless it is dropped. `operand` is what that
  /// call will need.
  template <class Element, class Number, class Use>
  ATOMSPAN_FUNCTION static void with_cell(const Element& element, const Number& operand,
                                          const Use& use) {
    if constexpr (!decltype(element.cell_)::may_be_dropped) {
      use(element.cell_.checked(operand));
    } else if (!element.cell_.dropped()) {
      use(element.cell_);
    }
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail
