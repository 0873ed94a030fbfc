// How the library makes one view from another, which users cannot do.
#pragma once

#include <atomspan/span/policies.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace exposed {
template <class T, class Layout, bounds Bounds, class Elements = plain_elements,
          class Faults = fatal_faults>
class view;
}  // namespace exposed

/// The public class that stands for a view, where there is one.
template <class View>
struct public_view {
  using type = View;
};

template <class T, class Layout, bounds Bounds, class Elements, class Faults>
using view_t = typename public_view<view<T, Layout, Bounds, Elements, Faults>>::type;

/// Declared only, to find the view that a type is or derives from.
template <class T, class Layout, bounds Bounds, class Elements, class Faults>
ATOMSPAN_HOST_DEVICE view_t<T, Layout, Bounds, Elements, Faults> as_view(
    const view<T, Layout, Bounds, Elements, Faults>&);

/// Marks a pointer and layout that were derived from checked ones.
class trusted {
  template <class, class, bounds, class, class>
  friend class exposed::view;
  friend struct view_access;

  constexpr explicit trusted() = default;
};

struct view_access {
  template <class Span, class Handle, class Layout>
  ATOMSPAN_FUNCTION static constexpr Span make(Handle data, Layout layout) {
    return Span(trusted{}, data, layout, {});
  }

  template <class T, class Layout, bounds Bounds, class Elements, class Faults>
  ATOMSPAN_FUNCTION static constexpr Faults faults(
      const view<T, Layout, Bounds, Elements, Faults>& from) {
    return from.faults();
  }

  template <class T, class Layout, bounds Bounds, class Elements, class Faults>
  ATOMSPAN_FUNCTION static constexpr const Layout& layout(
      const view<T, Layout, Bounds, Elements, Faults>& from) {
    return from.layout_;
  }

  /// The same elements under other policies.
  template <bounds NewBounds, class NewElements, class T, class Layout, bounds Bounds,
            class Elements, class Faults, class NewFaults>
  ATOMSPAN_FUNCTION static constexpr view_t<T, Layout, NewBounds, NewElements, NewFaults> rebind(
      const view<T, Layout, Bounds, Elements, Faults>& from, NewFaults faults) {
    return {trusted{}, from.data_, from.layout_, faults};
  }

  template <bounds NewBounds, class NewElements, class View>
  ATOMSPAN_FUNCTION static constexpr auto rebind(const View& from) {
    return rebind<NewBounds, NewElements>(from, faults(from));
  }

  template <class NewElements, class T, class Layout, bounds Bounds, class Elements, class Faults>
  ATOMSPAN_FUNCTION static constexpr auto with_elements(
      const view<T, Layout, Bounds, Elements, Faults>& from) {
    return rebind<Bounds, NewElements>(from);
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail
