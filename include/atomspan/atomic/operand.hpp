// The parameter that takes an operand.
#pragma once

#include <atomspan/atomic/concepts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Unary plus shows what a class stands for: a float, a pointer or, for a half, itself.
template <class U>
concept stands_for_non_integer =
    floating<U> || requires(const U& wrapper) { requires !integer<decltype(+wrapper)>; };

template <class U>
concept plain_integer =
    integer<lib::remove_cv_t<U>> || lib::is_same_v<lib::remove_cv_t<U>, bool> || lib::is_enum_v<U>;

template <class U, class T>
concept integer_wrapper =
    lib::is_class_v<U> && lib::is_convertible_v<const U&, T> && !stands_for_non_integer<U>;

/// A parameter of type T that refuses floating values and pointers. The conversion to T happens
/// in the caller, so its warnings point there.
template <class T>
struct integer_operand {
  ATOMSPAN_FUNCTION constexpr integer_operand(T operand) noexcept : value(operand) {}

  ATOMSPAN_CALLS_USER_CODE
  template <integer_wrapper<T> U>
  ATOMSPAN_FUNCTION constexpr integer_operand(const U& operand) : value(static_cast<T>(operand)) {}

  template <class U>
    requires(!plain_integer<U> && !integer_wrapper<U, T>)
  integer_operand(const U&) = delete;  // an integer takes no floating value or pointer: cast it

  ATOMSPAN_FUNCTION constexpr operator T() const noexcept { return value; }

  T value;
};

template <class T>
using operand_t = lib::conditional_t<integer<T> || lib::is_same_v<T, bool>, integer_operand<T>, T>;

}  // namespace ATOMSPAN_NAMESPACE::detail
