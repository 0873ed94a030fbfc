// The standard traits that the library uses, for hipRTC, which ships no headers.
#pragma once

#include <atomspan/version.hpp>

namespace ATOMSPAN_NAMESPACE::detail::lib {

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;
using uintptr_t = __UINTPTR_TYPE__;
using int64_t = __INT64_TYPE__;
using uint64_t = __UINT64_TYPE__;

// clang-format off
template <class From, class To> inline constexpr bool is_same_v = __is_same(From, To);
template <class From, class To> inline constexpr bool is_convertible_v = __is_convertible_to(From, To);
template <class T> inline constexpr bool is_aggregate_v = __is_aggregate(T);
template <class T> inline constexpr bool is_array_v = __is_array(T);
template <class T> inline constexpr bool is_class_v = __is_class(T);
template <class T> inline constexpr bool is_const_v = __is_const(T);
template <class T> inline constexpr bool is_empty_v = __is_empty(T);
template <class T> inline constexpr bool is_enum_v = __is_enum(T);
template <class T> inline constexpr bool is_floating_point_v = __is_floating_point(T);
template <class T> inline constexpr bool is_integral_v = __is_integral(T);
template <class T> inline constexpr bool is_lvalue_reference_v = __is_lvalue_reference(T);
template <class T> inline constexpr bool is_object_v = __is_object(T);
template <class T> inline constexpr bool is_pointer_v = __is_pointer(T);
template <class T> inline constexpr bool is_trivially_copyable_v = __is_trivially_copyable(T);
template <class T> inline constexpr bool is_volatile_v = __is_volatile(T);
template <class T>
inline constexpr bool has_unique_object_representations_v = __has_unique_object_representations(T);

template <class T> struct identity { using type = T; };
template <bool, class T, class> struct conditional : identity<T> {};
template <class T, class Else> struct conditional<false, T, Else> : identity<Else> {};
template <class T> struct remove_const : identity<T> {};
template <class T> struct remove_const<const T> : identity<T> {};
template <class T> struct remove_volatile : identity<T> {};
template <class T> struct remove_volatile<volatile T> : identity<T> {};
template <class T> struct remove_pointer : identity<T> {};
template <class T> struct remove_pointer<T*> : identity<T> {};
template <class T> struct remove_reference : identity<T> {};
template <class T> struct remove_reference<T&> : identity<T> {};
template <class T> struct remove_reference<T&&> : identity<T> {};

template <bool If, class T, class Else> using conditional_t = typename conditional<If, T, Else>::type;
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> using remove_cv_t = typename remove_volatile<remove_const_t<T>>::type;
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
// clang-format on

}  // namespace ATOMSPAN_NAMESPACE::detail::lib
