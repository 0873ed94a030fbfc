// Spans whose elements are atomic references.
#pragma once

#include <atomspan/atomic_ref.hpp>
#include <atomspan/detail/checked_cell.hpp>
#include <atomspan/detail/paired_cell.hpp>
#include <atomspan/span.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail {

namespace exposed {
/// What indexing an atomic view gives: the members of `Reference`, to which it converts.
template <class Cell, memory_order Order, class Reference>
struct view_element : atomic_interface<checked_cell<Cell>, Order> {
  using atomic_interface<checked_cell<Cell>, Order>::atomic_interface;
  using atomic_interface<checked_cell<Cell>, Order>::operator=;

  ATOMSPAN_FUNCTION operator Reference() const { return Reference(*this->address()); }
};

template <thread_scope Scope, memory_order Order, assume Assume>
struct atomic_elements {
  static constexpr bool checks_late = true;

  template <class T, class Layout>
  ATOMSPAN_FUNCTION static auto make_cell(T* address, const Layout& layout,
                                          const per_axis<Layout::rank>& at) {
    if constexpr (pairs_up<T>) {
      const int side = detail::misalignment(address, 4) == 0 ? 1 : -1;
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
    return view_element<Cell, Order, device_atomic_ref<T, Scope, Order, Assume>>(
        of_cell{}, make_cell(address, layout, at), valid, culprit());
  }
};
}  // namespace exposed

}  // namespace detail

/// A `device_span` whose elements have the members of `device_atomic_ref<T, Scope, Order, Assume>`,
/// and convert to it.
template <class T, int Rank = 1, thread_scope Scope = thread_scope::system,
          memory_order Order = memory_order::seq_cst, assume Assume = assume::nothing,
          bounds Bounds = bounds::wraparound>
class atomic_span : public detail::view<T, detail::row_major<Rank>, Bounds,
                                        detail::atomic_elements<Scope, Order, Assume>> {
  static_assert(sizeof(detail::checked<T>) == 1);  // an unsupported T gets its message here
  using elements = detail::atomic_elements<Scope, Order, Assume>;

 public:
  using detail::view<T, detail::row_major<Rank>, Bounds, elements>::view;

  constexpr atomic_span() = default;
  ATOMSPAN_FUNCTION constexpr explicit atomic_span(device_span<T, Rank, Bounds> span)
      : atomic_span(span.template rebind<Bounds, elements>(span.faults())) {}
};

template <class T, int Rank, bounds Bounds>
ATOMSPAN_GUIDE atomic_span(device_span<T, Rank, Bounds>)
    -> atomic_span<T, Rank, thread_scope::system, memory_order::seq_cst, assume::nothing, Bounds>;

template <class T, int Rank, bounds Bounds, thread_scope Scope, memory_order Order, assume Assume>
struct detail::public_view<detail::view<T, detail::row_major<Rank>, Bounds,
                                        detail::atomic_elements<Scope, Order, Assume>>> {
  using type = atomic_span<T, Rank, Scope, Order, Assume, Bounds>;
};

/// Any span, with atomic elements. It indexes, slices and reshapes as the span does.
template <thread_scope Scope = thread_scope::system, memory_order Order = memory_order::seq_cst,
          assume Assume = assume::nothing, class T, class Layout, bounds Bounds, class Faults>
ATOMSPAN_FUNCTION constexpr auto atomic_view(
    const detail::view<T, Layout, Bounds, detail::plain_elements, Faults>& span) {
  static_assert(sizeof(detail::checked<T>) == 1);  // and here, not only where it is indexed
  return span.template rebind<Bounds, detail::atomic_elements<Scope, Order, Assume>>(span.faults());
}

template <thread_scope Scope = thread_scope::system, assume Assume = assume::nothing, class T,
          class Layout, bounds Bounds, class Faults>
ATOMSPAN_FUNCTION constexpr auto relaxed_view(
    const detail::view<T, Layout, Bounds, detail::plain_elements, Faults>& span) {
  return atomspan::atomic_view<Scope, memory_order::relaxed, Assume>(span);
}

}  // namespace ATOMSPAN_NAMESPACE
