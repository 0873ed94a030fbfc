// Floating sums with the same bits in any order. docs/exact.md has the rules.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/block_accumulator.hpp>
#include <atomspan/exact_span.hpp>

// A run-time compiler gets only the views.
#if ATOMSPAN_HAS_HOST

#include <memory>
#include <string>
#include <utility>

#include <atomspan/exact/host_store.hpp>
#include <atomspan/runtime/places.hpp>
#include <atomspan/span/shape_text.hpp>
#if ATOMSPAN_HAS_GPU
#include <atomspan/exact/gpu_store.hpp>
#include <atomspan/fault_log.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

/// Owns a grid of exact sums, which start at zero. Kernels and host threads add to its `view()`.
///
/// On a GPU, its calls are in the order of the stream that it was made with.
template <class T, int Rank = 1, fixed_range Range = full_range>
class exact_sums {
  using format = detail::format_for<T, Range>;
  // nvcc spells a type as it first saw it, and elsewhere cannot spell one that was made of `Range`.
  template <bounds Bounds = bounds::wraparound>
  using span = exact_span<T, Rank, format::range, Bounds>;
  static_assert(!detail::lib::is_const_v<T> && format::planes > 0,
                "atomspan: exact_sums are of float or double, without const");

 public:
  /// No sums, as after a move.
  exact_sums() = default;

  template <detail::index_like... Extents>
    requires(sizeof...(Extents) == Rank)
  exact_sums(on_host_t /*where*/, Extents... extents) {
    own<detail::host_store<format, Rank>>({extents...});
  }

#if ATOMSPAN_HAS_GPU
  /// Naming the store gives this internal linkage, so each file launches its own kernels.
  template <detail::index_like... Extents, class Store = detail::gpu_store<format, Rank>>
    requires(sizeof...(Extents) == Rank)
  exact_sums(const on_gpu& where, Extents... extents) {
    own<Store>({extents...}, where);
  }
#endif

  exact_sums(exact_sums&& other) noexcept
      : store_(std::move(other.store_)), sums_(std::exchange(other.sums_, {})) {}
  exact_sums& operator=(exact_sums&& other) noexcept {
    store_ = std::move(other.store_);
    sums_ = std::exchange(other.sums_, {});
    return *this;
  }

  template <bounds Bounds = bounds::wraparound>
  span<Bounds> view() const& {
    return atomspan::with_bounds<Bounds>(sums_);
  }
  template <bounds Bounds = bounds::wraparound>
  void view() const&& = delete;  // it would outlive its words

  /// Writes every sum to `out`, a span of the same shape. On a GPU it waits if the host can read
  /// that.
  template <span_like Out>
  void round_into(const Out& out) const {
    constexpr bool suits = detail::plain_span<Out> && Out::rank == Rank &&
                           detail::lib::is_same_v<typename Out::element_type, T>;
    static_assert(suits,
                  "atomspan: round_into takes a plain, writable span of the sums' type and rank");
    if constexpr (suits) round(atomspan::with_bounds<bounds::unchecked>(out));
  }

  void clear() {
    if (store_) store_->clear();
  }

  /// Adding up to 2^20 like grids' words, element by element, merges them. Call it anew before
  /// each merge, since it settles the carries. On a GPU it waits for that.
  device_span<std::int64_t> words() {
    if (!store_) return {};
    store_->settle();
    return {store_->words(), detail::word_count<format>(sums_.size())};
  }

 private:
  template <class Store, class... Where>
  void own(detail::per_axis<Rank> extents, const Where&... where) {
    const index_t cells = detail::count_cells<format>(extents);
    if (cells != 0) store_ = std::make_unique<Store>(where..., cells);
    sums_ = detail::view_access::make<span<>>(
        detail::first_cell<format>(store_ ? store_->words() : nullptr, cells),
        detail::row_major<Rank>{extents});
  }

  void round(strided_span<T, Rank, bounds::unchecked> out) const {
    bool same_shape = true;
    bool contiguous = true;
    for (int axis = 0; axis < Rank; ++axis) {
      same_shape = same_shape && out.extent(axis) == sums_.extent(axis);
      contiguous = contiguous && out.stride(axis) == sums_.stride(axis);
    }
    if (!same_shape) {
      detail::raise<shape_error>(
          ("atomspan: cannot round sums of shape " + shape_of(sums_) + " into " + shape_of(out))
              .c_str());
    }
    if (store_) store_->round({out, contiguous});
  }

  template <class Span>
  static std::string shape_of(const Span& of) {
    return detail::shape_text(detail::view_access::layout(of).extents.value);
  }

  std::unique_ptr<detail::exact_store<T, Rank>> store_;  // null without cells
  span<> sums_;
};

}  // namespace ATOMSPAN_NAMESPACE

#endif
#endif
