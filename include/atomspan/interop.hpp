// Spans of the standard library, libcu++ and Thrust.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomic>
#include <span>

#include <atomspan/atomspan.hpp>
// A host file of a CUDA program can use libcu++'s spans too. CUDA 12.0 and 12.1 have none.
#if !ATOMSPAN_HIP && __has_include(<cuda/std/mdspan>)
#include <atomspan/interop/libcu.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

namespace detail {

/// It owns its elements: a span has a static `extent`.
template <class Container>
concept contiguous_container = requires(Container& container) {
  container.data();
  container.size();
  typename Container::iterator;
} && !requires { Container::extent; };

}  // namespace detail

template <class T, std::size_t Extent>
constexpr device_span<T> make_span(std::span<T, Extent> span) {
  return {span.data(), span.size()};
}

/// The elements of a contiguous container, such as `std::vector` or `thrust::device_vector`.
template <detail::contiguous_container Container>
auto make_span(Container& container) {
  if constexpr (requires { container.data().get(); }) {
    return device_span(container.data().get(), container.size());
  } else {
    return device_span(container.data(), container.size());
  }
}

template <detail::contiguous_container Container>
void make_span(const Container&&) = delete;  // a temporary's elements would be freed at once

/// All the elements, in row-major order.
template <class T, int Rank, bounds Bounds>
constexpr std::span<T> to_std_span(device_span<T, Rank, Bounds> span) {
  return {span.data(), static_cast<std::size_t>(span.size())};
}

}  // namespace ATOMSPAN_NAMESPACE

#endif
