// The members of a reference that depend on its type alone, and the parameters that it takes.
#pragma once

#include <atomspan/atomic/operand.hpp>
#include <atomspan/core/refused.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Why an Element cannot be written, or else void.
template <class Element>
using why_no_write =
    lib::conditional_t<lib::is_const_v<Element>,
                       mistake::const_elements_cannot_be_updated_so_drop_the_const_or_only_load,
                       void>;

/// Why an Element has no arithmetic, or else void.
template <class Element>
using why_no_arithmetic = lib::conditional_t<
    unknown_half<lib::remove_cv_t<Element>>,
    mistake::include_atomspan_half_hpp_or_specialise_enable_half_or_enable_bfloat16,
    why_no_write<Element>>;

/// A parameter of type T, unless there is a reason to refuse every argument.
template <class T, class Why>
using parameter = lib::conditional_t<lib::is_same_v<Why, void>, operand_t<T>, refused<Why, T>>;

template <class T>
using difference_of = lib::conditional_t<lib::is_pointer_v<T>, lib::ptrdiff_t, T>;

namespace exposed {

template <class T>
struct difference_member {};
template <class T>
  requires(integer<T> || floating<T> || object_pointer<T>)
struct difference_member<T> {
  using difference_type = difference_of<T>;
};

/// A member ++ has no parameter to give the reason with.
template <class Why>
struct refuses_steps {
  ATOMSPAN_FUNCTION friend void operator++(refused<Why> /*reference*/) {}
  ATOMSPAN_FUNCTION friend void operator--(refused<Why> /*reference*/) {}
  ATOMSPAN_FUNCTION friend void operator++(refused<Why> /*reference*/, int) {}
  ATOMSPAN_FUNCTION friend void operator--(refused<Why> /*reference*/, int) {}
};
template <>
struct refuses_steps<void> {};

}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
