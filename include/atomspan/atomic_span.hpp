// Spans whose elements are atomic references.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic_ref.hpp>
#include <atomspan/span.hpp>
#include <atomspan/views/atomic_elements.hpp>

namespace ATOMSPAN_NAMESPACE {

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
      : atomic_span(detail::view_access::rebind<Bounds, elements>(span)) {}
};

/// The same of a `strided_span`: what slicing or transposing an atomic view gives.
template <class T, int Rank = 1, thread_scope Scope = thread_scope::system,
          memory_order Order = memory_order::seq_cst, assume Assume = assume::nothing,
          bounds Bounds = bounds::wraparound>
class strided_atomic_span : public detail::view<T, detail::strided<Rank>, Bounds,
                                                detail::atomic_elements<Scope, Order, Assume>> {
  static_assert(sizeof(detail::checked<T>) == 1);
  using elements = detail::atomic_elements<Scope, Order, Assume>;

 public:
  using detail::view<T, detail::strided<Rank>, Bounds, elements>::view;

  constexpr strided_atomic_span() = default;
  ATOMSPAN_FUNCTION constexpr explicit strided_atomic_span(strided_span<T, Rank, Bounds> span)
      : strided_atomic_span(detail::view_access::rebind<Bounds, elements>(span)) {}
};

template <class T, int Rank, bounds Bounds>
ATOMSPAN_GUIDE strided_atomic_span(strided_span<T, Rank, Bounds>)
    -> strided_atomic_span<T, Rank, thread_scope::system, memory_order::seq_cst, assume::nothing,
                           Bounds>;

template <class T, int Rank, bounds Bounds>
ATOMSPAN_GUIDE atomic_span(device_span<T, Rank, Bounds>)
    -> atomic_span<T, Rank, thread_scope::system, memory_order::seq_cst, assume::nothing, Bounds>;

template <class T, int Rank, bounds Bounds, thread_scope Scope, memory_order Order, assume Assume>
struct detail::public_view<detail::view<T, detail::row_major<Rank>, Bounds,
                                        detail::atomic_elements<Scope, Order, Assume>>> {
  using type = atomic_span<T, Rank, Scope, Order, Assume, Bounds>;
};

template <class T, int Rank, bounds Bounds, thread_scope Scope, memory_order Order, assume Assume>
struct detail::public_view<
    detail::view<T, detail::strided<Rank>, Bounds, detail::atomic_elements<Scope, Order, Assume>>> {
  using type = strided_atomic_span<T, Rank, Scope, Order, Assume, Bounds>;
};

/// Any span, with atomic elements. It indexes, slices and reshapes as the span does.
template <thread_scope Scope = thread_scope::system, memory_order Order = memory_order::seq_cst,
          assume Assume = assume::nothing, class T, class Layout, bounds Bounds, class Faults>
ATOMSPAN_FUNCTION constexpr auto atomic_view(
    const detail::view<T, Layout, Bounds, detail::plain_elements, Faults>& span) {
  static_assert(sizeof(detail::checked<T>) == 1);  // and here, not only where it is indexed
  return detail::view_access::rebind<Bounds, detail::atomic_elements<Scope, Order, Assume>>(span);
}

template <thread_scope Scope = thread_scope::system, assume Assume = assume::nothing, class T,
          class Layout, bounds Bounds, class Faults>
ATOMSPAN_FUNCTION constexpr auto relaxed_view(
    const detail::view<T, Layout, Bounds, detail::plain_elements, Faults>& span) {
  return atomspan::atomic_view<Scope, memory_order::relaxed, Assume>(span);
}

}  // namespace ATOMSPAN_NAMESPACE

#endif
