// Views of exact sums, for kernels. Usable under NVRTC and hipRTC. docs/exact.md has the rules.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic_span.hpp>
#include <atomspan/exact/elements.hpp>

namespace ATOMSPAN_NAMESPACE {

namespace detail {
template <class T, class Layout, fixed_range Range, bounds Bounds>
using exact_base = view<T, Layout, Bounds, exact_elements<format_for<T, Range>>>;

/// CUDA's code spells it `long long`, and the standard's `long`.
template <class Word>
concept exact_word = one_of<Word, lib::int64_t, long long>;
}  // namespace detail

/// A span of sums, each the exact sum of its terms, rounded once. An element has `+=`, `-=`,
/// `store_add` and `store_sub`, all relaxed and at device scope, and `value()`.
template <class T, int Rank = 1, fixed_range Range = full_range, bounds Bounds = bounds::wraparound>
class exact_span : public detail::exact_base<T, detail::row_major<Rank>, Range, Bounds> {
  using base = detail::exact_base<T, detail::row_major<Rank>, Range, Bounds>;
  using format = detail::format_for<T, Range>;
  static_assert(format::planes > 0);  // an unsupported T or range gets its message here

 public:
  using base::base;

  constexpr exact_span() = default;

  /// Over `words_for(extents...)` words of the caller's. If all are zero, so are the sums.
  template <detail::exact_word Word, detail::index_like... Extents>
    requires(sizeof...(Extents) == Rank)
  ATOMSPAN_FUNCTION exact_span(Word* words, Extents... extents)
      : exact_span(device_span<Word>(words, words_for(extents...)), extents...) {}

  /// The same, and too few words are a fault.
  template <detail::exact_word Word, bounds WordBounds, detail::index_like... Extents>
    requires(sizeof...(Extents) == Rank)
  ATOMSPAN_FUNCTION exact_span(device_span<Word, 1, WordBounds> words, Extents... extents)
      : exact_span(over(reinterpret_cast<index_t*>(words.data()), words.size(), {extents...})) {}

  template <detail::index_like... Extents>
    requires(sizeof...(Extents) == Rank)
  ATOMSPAN_FUNCTION static constexpr index_t words_for(Extents... extents) {
    return detail::word_count<format>(detail::count_cells<format, Rank>({extents...}));
  }

 private:
  ATOMSPAN_FUNCTION static exact_span over(index_t* words, index_t count,
                                           detail::per_axis<Rank> extents) {
    const index_t cells = detail::count_cells<format>(extents);
    const index_t needed = detail::word_count<format>(cells);
    if (count < needed)
      detail::fatal_faults{}.report({detail::fault_kind::few_words, Rank, count, needed});
    return detail::view_access::make<exact_span>(detail::first_cell<format>(words, cells),
                                                 detail::row_major<Rank>{extents});
  }
};

/// What slicing or transposing an `exact_span` gives.
template <class T, int Rank = 1, fixed_range Range = full_range, bounds Bounds = bounds::wraparound>
class strided_exact_span : public detail::exact_base<T, detail::strided<Rank>, Range, Bounds> {
  using base = detail::exact_base<T, detail::strided<Rank>, Range, Bounds>;

 public:
  using base::base;
};

template <class T, int Rank, bounds Bounds, class Format>
struct detail::public_view<
    detail::view<T, detail::row_major<Rank>, Bounds, detail::exact_elements<Format>>> {
  using type = exact_span<T, Rank, Format::range, Bounds>;
};

template <class T, int Rank, bounds Bounds, class Format>
struct detail::public_view<
    detail::view<T, detail::strided<Rank>, Bounds, detail::exact_elements<Format>>> {
  using type = strided_exact_span<T, Rank, Format::range, Bounds>;
};

}  // namespace ATOMSPAN_NAMESPACE

#endif
