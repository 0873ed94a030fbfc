// The fault policy of a watched view: count, keep the first, and carry on.
#pragma once

#include <atomspan/atomic/reference.hpp>
#include <atomspan/span/view.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct fault_record {
  ATOMSPAN_FUNCTION void add(fault what) {
    if (make_relaxed_ref<thread_scope::device>(count).fetch_add(1) == 0) {
      first = what;
      where = target::position();
    }
  }

  unsigned long long count;
  fault first;
  grid_position where;
};

namespace exposed {
struct logged_faults {
  static constexpr bool survivable = true;

  ATOMSPAN_FUNCTION bool report(fault what) const {
    // The view was made before any GPU code was loaded, so its fault can only be fatal.
    if (target::is_gpu && on_gpu == nullptr) target::fail(what);
    (target::is_gpu ? on_gpu : on_host)->add(what);
    return false;
  }

  // Each side has a record in its own memory, so logging needs no atomics across a bus.
  fault_record* on_gpu = nullptr;
  fault_record* on_host = nullptr;
};
}  // namespace exposed

template <class Span>
struct watched_of {
  template <class T, class Layout, bounds Bounds, class Elements, class Faults>
  static view<T, Layout, Bounds, Elements, logged_faults> of(
      const view<T, Layout, Bounds, Elements, Faults>*);

  using type = decltype(of(static_cast<lib::remove_reference_t<Span>*>(nullptr)));
};

}  // namespace ATOMSPAN_NAMESPACE::detail
