// The two plain spans.
#pragma once

#include <atomspan/span/view.hpp>

namespace ATOMSPAN_NAMESPACE {

/// Contiguous, row-major elements: `device_span(pointer, extents...)`, or a C array.
///
/// An index has any integer type and is judged by its value, axis by axis, under `Bounds`. A fault
/// touches no memory, in release builds too: the host throws, and a kernel prints and traps.
/// It owns nothing: pass it by value.
template <class T, int Rank = 1, bounds Bounds = bounds::wraparound>
class device_span : public detail::view<T, detail::row_major<Rank>, Bounds> {
 public:
  using detail::view<T, detail::row_major<Rank>, Bounds>::view;
};

/// Elements at any distances, of any sign: `strided_span(pointer, {extents}, {strides})`, with
/// strides in elements. A `device_span` converts to it.
template <class T, int Rank = 1, bounds Bounds = bounds::wraparound>
class strided_span : public detail::view<T, detail::strided<Rank>, Bounds> {
 public:
  using detail::view<T, detail::strided<Rank>, Bounds>::view;
};

template <class T, detail::index_like Extent, detail::index_like... Extents>
ATOMSPAN_GUIDE device_span(T*, Extent, Extents...) -> device_span<T, 1 + sizeof...(Extents)>;

// To clang, blockDim.x and its kin have no type yet when it deduces a class's arguments.
#if ATOMSPAN_CLANG_KERNELS
namespace detail {
struct any_extent {
  ATOMSPAN_HOST_DEVICE any_extent(...);
};
}  // namespace detail

template <class T>
ATOMSPAN_GUIDE device_span(T*, detail::any_extent) -> device_span<T, 1>;
template <class T>
ATOMSPAN_GUIDE device_span(T*, detail::any_extent, detail::any_extent) -> device_span<T, 2>;
template <class T>
ATOMSPAN_GUIDE device_span(T*, detail::any_extent, detail::any_extent, detail::any_extent)
    -> device_span<T, 3>;
#endif

template <class T, detail::lib::size_t Count>
ATOMSPAN_GUIDE device_span(T (&)[Count])
    -> device_span<typename detail::c_array<T[Count]>::element, detail::c_array<T[Count]>::rank>;

template <class T, detail::lib::size_t Rank>
ATOMSPAN_GUIDE strided_span(T*, const index_t (&)[Rank], const index_t (&)[Rank])
    -> strided_span<T, static_cast<int>(Rank)>;

template <class T, int Rank, bounds Bounds>
ATOMSPAN_GUIDE strided_span(device_span<T, Rank, Bounds>) -> strided_span<T, Rank, Bounds>;

namespace detail {
template <class T, int Rank, bounds Bounds>
struct public_view<view<T, row_major<Rank>, Bounds>> {
  using type = device_span<T, Rank, Bounds>;
};
template <class T, int Rank, bounds Bounds>
struct public_view<view<T, strided<Rank>, Bounds>> {
  using type = strided_span<T, Rank, Bounds>;
};
}  // namespace detail

/// The same span or view under another bounds policy.
template <bounds NewBounds, class T, class Layout, bounds Bounds, class Elements, class Faults>
ATOMSPAN_FUNCTION constexpr auto with_bounds(
    const detail::view<T, Layout, Bounds, Elements, Faults>& view) {
  return detail::view_access::rebind<NewBounds, Elements>(view);
}

}  // namespace ATOMSPAN_NAMESPACE
