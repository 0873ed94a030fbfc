// The fault policy of a watched view: count, keep the first, and carry on.
#pragma once

#include <atomspan/atomic_span.hpp>
#include <atomspan/detail/droppable.hpp>

namespace atomspan::detail {

struct fault_record {
  unsigned long long count;
  fault first;
  grid_position where;
};

struct logged_faults {
  static constexpr bool survivable = true;

  ATOMSPAN_FUNCTION bool report(fault what) const {
    fault_record& record = target::is_gpu ? *on_gpu : *on_host;
    if (make_relaxed_ref<thread_scope::device>(record.count).fetch_add(1) == 0) {
      record.first = what;
      record.where = target::position();
    }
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

}  // namespace atomspan::detail
