// Which types can be atomic, and the number each is computed as.
#pragma once

#include <atomspan/core/floats.hpp>

namespace ATOMSPAN_NAMESPACE {

/// Specialise as true for a type that has no padding although the compiler cannot prove it, which
/// is any struct with a floating member. Every other rule still applies.
template <class T>
inline constexpr bool enable_atomic_value = false;

/// Specialise one of these as true for a type whose two bytes are an IEEE binary16 number, or a
/// bfloat16 one. It is then a floating type to all the library, which computes on its bits alone.
/// half.hpp does so for the vendors' types.
template <class T>
inline constexpr bool enable_half = false;
template <class T>
inline constexpr bool enable_bfloat16 = false;

namespace detail {

/// The format of a floating type.
template <class T>
struct format_of {};
template <float_format Float>
struct format_of<Float> {
  using type = Float;
};
template <class T>
  requires((enable_half<T> != enable_bfloat16<T>) && (sizeof(T) == 2) && !integer<T>)
struct format_of<T> {
  using type = lib::conditional_t<enable_half<T>, binary16, brain16>;
};

template <class T>
using format_t = typename format_of<T>::type;

template <class T>
concept floating = requires { typename format_t<T>; };

// Vectors and complex numbers are known by their form, so no library's header is needed.
template <class T>
concept complex_like = floating<typename T::value_type> &&
                       (sizeof(T) == 2 * sizeof(typename T::value_type)) && requires(T number) {
                         number.real();
                         number.imag();
                       };

template <class T>
concept has_xy = lib::is_same_v<decltype(T::x), decltype(T::y)>;

template <class T>
concept has_xyzw = has_xy<T> && lib::is_same_v<decltype(T::x), decltype(T::z)> &&
                   lib::is_same_v<decltype(T::x), decltype(T::w)>;

template <class T>
inline constexpr int lanes_of = has_xyzw<T> ? 4 : (has_xy<T> ? 2 : 1);

/// Its members x, or x and y, or x to w, take up all its bytes.
template <class T>
concept filled_by_lanes = (sizeof(T) == lanes_of<T> * sizeof(T::x));

template <class T>
concept vector_like = floating<decltype(T::x)> && has_xy<T> && filled_by_lanes<T> &&
                      (alignof(T) >= sizeof(T) || alignof(T) >= 16) && !complex_like<T>;

/// HIP's int2 and its kin are plain bits, but the compiler cannot tell: they hold a union, and in
/// HIP 5 their assignment is written out.
template <class T>
concept hip_integers =
    requires { typename T::Native_vec_; } && integer<decltype(T::x)> && filled_by_lanes<T>;

template <class T>
struct pack_of {};
template <complex_like T>
struct pack_of<T> {
  using type = pack<format_t<typename T::value_type>, 2>;
};
template <vector_like T>
struct pack_of<T> {
  using type = pack<format_t<decltype(T::x)>, lanes_of<T>>;
};

template <class Float, int Lanes>
struct pack_of<pack<Float, Lanes>> {
  using type = pack<Float, Lanes>;
};

template <class T>
concept packed = requires { typename pack_of<T>::type; };

template <class T>
concept object_pointer = lib::is_pointer_v<T> && lib::is_object_v<lib::remove_pointer_t<T>>;

/// It looks like a 16-bit float, but nothing has said of which format.
template <class T>
concept unknown_half = (sizeof(T) == 2) && !floating<T> && !integer<T> && !lib::is_enum_v<T> &&
                       lib::is_convertible_v<const T&, float>;

template <class T>
concept unknown_half_pair = unknown_half<decltype(T::x)> && !packed<T>;

/// The first rule that keeps T from being loaded, stored and compared whole.
enum class broken_rule {
  none,
  object,
  empty,
  half_header,
  half_format,
  half_switch,
  trivial_copy,
  size,
  alignment,
  padding,
  wide_volatile
};

template <class T, bool Volatile>
ATOMSPAN_FUNCTION constexpr broken_rule first_broken_rule() {
  if constexpr (!lib::is_object_v<T> || lib::is_array_v<T>) {
    return broken_rule::object;
  } else {
    constexpr bool number = integer<T> || floating<T> || packed<T> || hip_integers<T>;
    if (lib::is_empty_v<T>) return broken_rule::empty;
    if ((enable_half<T> || enable_bfloat16<T>) && !floating<T>) return broken_rule::half_switch;
    if (!number && !lib::is_trivially_copyable_v<T>) {
      return unknown_half_pair<T> ? broken_rule::half_header : broken_rule::trivial_copy;
    }
    if (sizeof(T) > 16 || (sizeof(T) & (sizeof(T) - 1)) != 0) return broken_rule::size;
    if (alignof(T) < sizeof(T)) return broken_rule::alignment;
    const bool proven = number || lib::has_unique_object_representations_v<T>;
    if (!proven && !enable_atomic_value<T>)
      return unknown_half<T> ? broken_rule::half_format : broken_rule::padding;
    return Volatile && sizeof(T) == 16 ? broken_rule::wide_volatile : broken_rule::none;
  }
}

template <class T>
inline constexpr broken_rule broken_rule_of =
    first_broken_rule<lib::remove_cv_t<T>, lib::is_volatile_v<T>>();

}  // namespace detail

/// Can be loaded, stored, exchanged and compared as a whole.
template <class T>
concept atomic_value = (detail::broken_rule_of<T> == detail::broken_rule::none);

template <class T>
concept atomic_integer = atomic_value<T> && detail::integer<detail::lib::remove_cv_t<T>>;

template <class T>
concept atomic_floating = atomic_value<T> && detail::floating<detail::lib::remove_cv_t<T>>;

/// Can be added to, atomically in each component.
template <class T>
concept atomic_vector = detail::packed<detail::lib::remove_cv_t<T>>;

namespace detail {

/// Naming `checked<T>::ok` gives the one message for an unsupported T.
template <class T>
struct checked {
  static constexpr broken_rule rule = atomic_vector<T> ? broken_rule::none : broken_rule_of<T>;
  static_assert(rule != broken_rule::object,
                "atomspan: T must be a single object, not an array, a reference or a function; use "
                "atomic_view for an array");
  static_assert(rule != broken_rule::empty,
                "atomspan: T is empty, so it has no value to share; give it a member");
  static_assert(rule != broken_rule::half_header,
                "atomspan: T is a pair of 16-bit floats; include <atomspan/half.hpp> first");
  static_assert(rule != broken_rule::half_format,
                "atomspan: T is a 16-bit float of unknown format; specialise "
                "atomspan::enable_half<T> or atomspan::enable_bfloat16<T> as true");
  static_assert(rule != broken_rule::half_switch,
                "atomspan: enable_half and enable_bfloat16 are for a type of two bytes that is no "
                "integer, and only one of them may be true of it");
  static_assert(rule != broken_rule::wide_volatile,
                "atomspan: a volatile T must be always lock-free, so at most 8 bytes; drop the "
                "volatile, which an atomic access does not need");
  static_assert(rule != broken_rule::trivial_copy,
                "atomspan: T must be trivially copyable; remove its user-written copy operations "
                "and destructor, or make a pointer or an index to it atomic instead");
  static_assert(rule != broken_rule::size,
                "atomspan: the size of T must be 1, 2, 4, 8 or 16 bytes; fill it up with a "
                "member, or make its members atomic one by one");
  static_assert(rule != broken_rule::alignment,
                "atomspan: T must be aligned to its size; declare it with alignas, and fill any "
                "padding with a member");
  static_assert(rule != broken_rule::padding,
                "atomspan: T must have no padding bits; fill the padding with a member, use double "
                "for long double, or, if a floating member is all that hides the proof, "
                "specialise atomspan::enable_atomic_value<T> as true");
  static constexpr bool ok = rule == broken_rule::none;
};

/// What the back ends see of T: an integer of its size and sign, a float format, or a pack.
template <class T>
struct number_of {
  using type = lib::conditional_t<signed_integer<T>, signed_word_t<T>, word_t<T>>;
};
template <floating T>
struct number_of<T> : format_of<T> {};
template <packed T>
struct number_of<T> : pack_of<T> {};

template <class T>
using number_t = typename number_of<lib::remove_cv_t<T>>::type;

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
