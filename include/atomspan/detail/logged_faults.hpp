// The fault policy of a watched view: count, keep the first, and carry on.
#pragma once

#include <atomspan/atomic_span.hpp>
#include <atomspan/detail/droppable.hpp>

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

  template <class T, class Layout>
  ATOMSPAN_FUNCTION static auto droppable(plain_elements /*policy*/, T* address,
                                          const Layout& /*layout*/,
                                          const per_axis<Layout::rank>& /*at*/) {
    if constexpr (lib::is_const_v<T>) {
      return address != nullptr ? *address : lib::remove_cv_t<T>{};
    } else {
      return droppable_reference<T>(address);
    }
  }

  template <thread_scope Scope, memory_order Order, assume Assume, class T, class Layout>
  ATOMSPAN_FUNCTION static auto droppable(atomic_elements<Scope, Order, Assume> policy, T* address,
                                          const Layout& layout, const per_axis<Layout::rank>& at) {
    const auto cell = policy.make_cell(address, layout, at);
    using guarded = droppable_cell<lib::remove_const_t<decltype(cell)>>;
    return atomic_interface<guarded, Order>(of_cell{}, cell);
  }

  // Each side has a record in its own memory, so logging needs no atomics across a bus.
  fault_record* on_gpu = nullptr;
  fault_record* on_host = nullptr;
};
}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
