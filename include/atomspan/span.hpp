// Bounds-aware spans with NumPy's indexing, slicing and reshape. docs/spans.md lists the members.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/span/spans.hpp>

#if ATOMSPAN_HAS_HOST
#include <string_view>  // the lightest header that declares std::ranges::enable_view

#include <atomspan/core/errors.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

/// Any span or view of this library. `T` is its `value_type`, so const elements qualify; void and 0
/// mean any.
template <class S, class T = void, int Rank = 0>
concept span_like = requires(const S& span) { detail::as_view(span); } &&
                    detail::names_type<T, typename detail::lib::remove_cvref_t<S>::value_type> &&
                    (Rank == 0 || detail::lib::remove_cvref_t<S>::rank == Rank);

namespace detail {
/// Not a user's class that derives from one, and may own its elements.
template <class S>
concept own_span =
    requires(const S& span) { requires lib::is_same_v<S, decltype(detail::as_view(span))>; };

template <class T, class Layout, bounds Bounds>
ATOMSPAN_HOST_DEVICE void as_plain_span(const view<T, Layout, Bounds>&);

/// Neither atomic nor watched, as the calls of the host want them.
template <class Span>
concept plain_span = requires(const Span& span) { detail::as_plain_span(span); };
}  // namespace detail

}  // namespace ATOMSPAN_NAMESPACE

#if ATOMSPAN_HAS_HOST
// nvcc 12.0 would drop a qualifier from these names.
namespace std::ranges {  // NOLINT(bugprone-std-namespace-modification): they are specialisations
template <atomspan::detail::own_span S>
inline constexpr bool enable_view<S> = true;
template <atomspan::detail::own_span S>
inline constexpr bool enable_borrowed_range<S> = true;
}  // namespace std::ranges
#endif

#endif
