// device_atomic_ref, and the ways to make one.
#pragma once

#include <atomspan/atomic/interface.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail {

template <class T, thread_scope Scope, memory_order Order, assume Assume>
using interface_for =
    lib::conditional_t<checked<T>::ok, atomic_interface<cell<T, Scope, Assume>, Order>,
                       no_interface>;

/// From, with no qualifier or more of them.
template <class To, class From>
concept adds_qualifiers = one_of<To, From, const From, volatile From, const volatile From>;

/// Neither an lvalue of type T, nor another atomic reference to be copied.
template <class U, class T>
concept wrong_target =
    !(lib::is_lvalue_reference_v<U> && adds_qualifiers<T, lib::remove_reference_t<U>>) &&
    !requires { lib::remove_cvref_t<U>::required_alignment; };
}  // namespace detail

/// A reference through which `T` is accessed atomically, as with C++26 `std::atomic_ref`.
///
/// - `T` satisfies `atomic_value` or `atomic_vector`, and has only the operations that suit it.
///   `const T` allows only reading, and `volatile T` is accessed as T is.
/// - `Scope` must take in every thread that touches the object meanwhile.
/// - `Order` is the default of every call and operator, weakened to fit loads and stores.
/// - `Assume` holds promises that buy speed. Without them the answer is right in every kind of
///   memory, and floating addition is exact, subnormals included.
///
/// It is one pointer wide: pass it by value. docs/atomics.md lists the members.
template <class T, thread_scope Scope = thread_scope::system,
          memory_order Order = memory_order::seq_cst, assume Assume = assume::nothing>
class device_atomic_ref : public detail::interface_for<T, Scope, Order, Assume> {
  static_assert(detail::acquires(Order) == detail::releases(Order),
                "atomspan: the default order serves both loads and stores, so it must be relaxed, "
                "acq_rel or seq_cst; pass acquire or release to the call");
  using base = detail::interface_for<T, Scope, Order, Assume>;

 public:
  template <class U>
    requires detail::adds_qualifiers<T, U>
  ATOMSPAN_FUNCTION constexpr explicit device_atomic_ref(U& target) noexcept
      : base(detail::of_cell{}, __builtin_addressof(target)) {}

  template <class U>
    requires detail::adds_qualifiers<T, U>
  ATOMSPAN_FUNCTION constexpr device_atomic_ref(
      const device_atomic_ref<U, Scope, Order, Assume>& other) noexcept
      : base(detail::of_cell{}, other.address()) {}

  template <class U>
    requires detail::wrong_target<U, T>
  explicit device_atomic_ref(U&&) = delete;  // the target must be an lvalue of exactly type T

  using base::operator=;
};

template <class T>
ATOMSPAN_GUIDE device_atomic_ref(T&) -> device_atomic_ref<T>;

template <class T, thread_scope Scope, memory_order Order, assume Assume>
ATOMSPAN_GUIDE device_atomic_ref(device_atomic_ref<T, Scope, Order, Assume>)
    -> device_atomic_ref<T, Scope, Order, Assume>;

template <class T, thread_scope Scope = thread_scope::system, assume Assume = assume::nothing>
using relaxed_ref = device_atomic_ref<T, Scope, memory_order::relaxed, Assume>;

template <thread_scope Scope = thread_scope::system, memory_order Order = memory_order::seq_cst,
          assume Assume = assume::nothing, class T>
  requires detail::lib::is_lvalue_reference_v<T>
ATOMSPAN_FUNCTION constexpr auto make_ref(T&& target) noexcept {
  return device_atomic_ref<detail::lib::remove_reference_t<T>, Scope, Order, Assume>(target);
}

template <thread_scope Scope = thread_scope::system, assume Assume = assume::nothing, class T>
  requires detail::lib::is_lvalue_reference_v<T>
ATOMSPAN_FUNCTION constexpr auto make_relaxed_ref(T&& target) noexcept {
  return atomspan::make_ref<Scope, memory_order::relaxed, Assume>(target);
}

}  // namespace ATOMSPAN_NAMESPACE
