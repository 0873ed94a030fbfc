// Atomic operations on an ordinary object, with one meaning on NVIDIA, AMD and the CPU.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic/reference.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail {
template <class Cell, memory_order Order>
ATOMSPAN_HOST_DEVICE void as_interface(const atomic_interface<Cell, Order>&);
}

/// A `device_atomic_ref`, or an element of an atomic view. `T` is its `value_type`; void means any.
template <class R, class T = void>
concept atomic_ref_like = requires(const R& reference) {
  detail::as_interface(reference);
} && detail::names_type<T, typename detail::lib::remove_cvref_t<R>::value_type>;

template <thread_scope Scope = thread_scope::system>
ATOMSPAN_FUNCTION void atomic_fence(detail::update_order order) noexcept {
  detail::target::fence<Scope>(order.value);
}

}  // namespace ATOMSPAN_NAMESPACE

#endif
