// The default policies of a view: what indexing gives, and what a fault does.
#pragma once

#include <atomspan/span/droppable_reference.hpp>
#include <atomspan/span/layout.hpp>
#include ATOMSPAN_PLATFORM_ARCH(fault.hpp)
#include ATOMSPAN_TARGET_ARCH(fault.hpp)

namespace ATOMSPAN_NAMESPACE::detail::exposed {

/// An `Elements` policy says what indexing gives. This one gives a plain reference.
struct plain_elements {
  /// Whether, on a GPU, `make` takes over the duty to report `culprit()` if the index is not valid.
  static constexpr bool checks_late = false;

  /// Where a view's elements lie. It takes an offset as a pointer does, and its default is null.
  template <class T>
  using handle = T*;

  template <class T, class Layout, class Faults, class Culprit>
  ATOMSPAN_FUNCTION static constexpr T& make(T* address, const Layout& /*layout*/,
                                             const per_axis<Layout::rank>& /*at*/,
                                             const Faults& /*faults*/, bool /*valid*/,
                                             const Culprit& /*culprit*/) {
    return *address;
  }

  /// The element where a bad index is survived. Its address is then null.
  template <class T, class Layout, class Faults>
  ATOMSPAN_FUNCTION static auto make_droppable(T* address, const Layout& /*layout*/,
                                               const per_axis<Layout::rank>& /*at*/,
                                               const Faults& /*faults*/) {
    if constexpr (lib::is_const_v<T>) {
      return address != nullptr ? *address : lib::remove_cv_t<T>{};
    } else {
      return droppable_reference<T>(address);
    }
  }
};

/// A `Faults` policy says what a fault does. One that survives returns false from `report`.
struct fatal_faults {
  static constexpr bool survivable = false;

  [[noreturn]] ATOMSPAN_FUNCTION bool report(fault what) const { target::fail(what); }
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
