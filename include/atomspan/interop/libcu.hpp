// libcu++'s spans.
#pragma once

#include <cuda/std/atomic>
#include <cuda/std/mdspan>
#include <cuda/std/span>

#include <atomspan/span/spans.hpp>

namespace ATOMSPAN_NAMESPACE {

template <class T, detail::lib::size_t Extent>
ATOMSPAN_FUNCTION constexpr device_span<T> make_span(::cuda::std::span<T, Extent> span) {
  return {span.data(), span.size()};
}

/// A `device_span` for the row-major layout, and a `strided_span` for any other with strides.
template <class T, class Extents, class Layout>
  requires(Layout::template mapping<Extents>::is_always_strided())
ATOMSPAN_FUNCTION constexpr auto make_span(::cuda::std::mdspan<T, Extents, Layout> span) {
  constexpr int rank = static_cast<int>(Extents::rank());
  detail::per_axis<rank> extents;
  detail::per_axis<rank> strides;
  for (unsigned axis = 0; axis < Extents::rank(); ++axis) {
    extents.value[axis] = detail::as_length(span.extent(axis));
    strides.value[axis] = detail::as_length(span.stride(axis));
  }
  const strided_span<T, rank> checked(span.data_handle(), extents, strides);
  if constexpr (detail::lib::is_same_v<Layout, ::cuda::std::layout_right>) {
    return detail::view_access::make<device_span<T, rank>>(checked.data(),
                                                           detail::row_major<rank>{extents});
  } else {
    return checked;
  }
}

/// All the elements, in row-major order.
template <class T, int Rank, bounds Bounds>
ATOMSPAN_FUNCTION constexpr ::cuda::std::span<T> to_cuda_span(device_span<T, Rank, Bounds> span) {
  return {span.data(), static_cast<detail::lib::size_t>(span.size())};
}

template <class T, int Rank, bounds Bounds>
ATOMSPAN_FUNCTION constexpr auto to_mdspan(device_span<T, Rank, Bounds> span) {
  ::cuda::std::array<index_t, static_cast<unsigned>(Rank)> extents{};
  for (unsigned axis = 0; axis < extents.size(); ++axis) extents[axis] = span.extent(axis);
  using shape = ::cuda::std::dextents<index_t, static_cast<unsigned>(Rank)>;
  return ::cuda::std::mdspan<T, shape>(span.data(), extents);
}

/// mdspan has no zero or negative strides, so those are a fault.
template <class T, int Rank, bounds Bounds>
ATOMSPAN_FUNCTION constexpr auto to_mdspan(strided_span<T, Rank, Bounds> span) {
  ::cuda::std::array<index_t, static_cast<unsigned>(Rank)> extents{};
  auto strides = extents;
  for (unsigned axis = 0; axis < extents.size(); ++axis) {
    extents[axis] = span.extent(axis);
    strides[axis] = span.stride(axis);
    if (strides[axis] > 0) continue;
    if (extents[axis] > 1 && !span.empty()) {
      detail::fatal_faults{}.report(
          {detail::fault_kind::foreign_stride, static_cast<int>(axis), strides[axis]});
    }
    strides[axis] = 1;  // it is never used
  }
  using shape = ::cuda::std::dextents<index_t, static_cast<unsigned>(Rank)>;
  const ::cuda::std::layout_stride::mapping<shape> mapping{shape(extents), strides};
  return ::cuda::std::mdspan<T, shape, ::cuda::std::layout_stride>(span.data(), mapping);
}

}  // namespace ATOMSPAN_NAMESPACE
