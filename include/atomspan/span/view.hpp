// What all spans and views share: a pointer, a layout, and NumPy's ways of indexing them.
#pragma once

#include <atomspan/core/refused.hpp>
#include <atomspan/span/common_case.hpp>
#include <atomspan/span/first_axis.hpp>
#include <atomspan/span/index_array.hpp>
#include <atomspan/span/narrow_grid.hpp>
#include <atomspan/span/reshape.hpp>
#include <atomspan/span/slicing.hpp>
#include <atomspan/span/view_access.hpp>
#include <atomspan/span/view_iterator.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// T or const T, but no base class: its elements would lie at the wrong distances.
template <class From, class To>
concept same_elements = lib::is_convertible_v<From (*)[], To (*)[]>;

template <class Pointer, class T>
concept points_to =
    lib::is_same_v<Pointer, decltype(nullptr)> ||
    (lib::is_pointer_v<Pointer> && same_elements<lib::remove_pointer_t<Pointer>, T>);

namespace exposed {
template <class T, class Layout, bounds Bounds, class Elements, class Faults>
class view : private Faults {
  template <class, class, bounds, class, class>
  friend class view;
  friend class view_iterator<view>;
  friend view_access;

  static constexpr bool dense = lib::is_same_v<Layout, row_major<Layout::rank>>;
  static constexpr bool plain = lib::is_same_v<Elements, plain_elements>;

  using data_handle = typename Elements::template handle<T>;
  /// Whether the elements are objects of type T in memory.
  static constexpr bool by_pointer = lib::is_pointer_v<data_handle>;

  template <lib::size_t Count>
  using refused_index =
      refused<lib::conditional_t<Count == Layout::rank,
                                 mistake::an_index_must_be_an_integer_so_round_and_cast_it,
                                 mistake::give_one_index_for_each_axis_or_take_a_row_or_a_slice>>;

  /// Whether the program goes on after a bad index.
  template <bounds Policy>
  static constexpr bool survives = Faults::survivable || Policy == bounds::drop;

  template <bounds Policy, class Culprit>
  ATOMSPAN_FUNCTION constexpr decltype(auto) element(const per_axis<Layout::rank>& at,
                                                     index_t offset, bool valid,
                                                     const Culprit& culprit) const {
    if constexpr (survives<Policy>) {
      const data_handle address = valid ? data_ + offset : data_handle{};
      return Elements::template make_droppable<T>(address, layout_, at, faults());
    } else {
      return Elements::template make<T>(data_ + offset, layout_, at, faults(), valid, culprit);
    }
  }

 public:
  using element_type = T;
  using value_type = lib::remove_cv_t<T>;
  static constexpr int rank = Layout::rank;

  constexpr view() = default;

  template <points_to<T> Pointer, index_like... Extents>
    requires(by_pointer && dense && sizeof...(Extents) == rank)
  ATOMSPAN_FUNCTION constexpr view(Pointer data, Extents... extents)
      : data_(data), layout_{per_axis<rank>{extents...}} {
    check();
  }

  template <points_to<T> Pointer>
    requires(by_pointer && !dense)
  ATOMSPAN_FUNCTION constexpr view(Pointer data, per_axis<rank> extents, per_axis<rank> strides)
      : data_(data), layout_(extents, strides) {
    check();
  }

  template <class Array>
    requires(by_pointer && c_array<Array>::rank == rank &&
             same_elements<typename c_array<Array>::element, T>)
  ATOMSPAN_FUNCTION constexpr view(Array& array)
      : data_(c_array<Array>::first(array)), layout_(row_major<rank>{c_array<Array>::extents()}) {}

  template <same_elements<T> U, class OtherLayout>
    requires lib::is_convertible_v<OtherLayout, Layout>
  ATOMSPAN_FUNCTION constexpr view(const view<U, OtherLayout, Bounds, Elements, Faults>& other)
      : view(trusted{}, other.data_, other.layout_, other.faults()) {}

  ATOMSPAN_FUNCTION constexpr view(trusted /*tag*/, data_handle data, Layout layout, Faults faults)
      : Faults(faults), data_(data), layout_(layout) {}

  ATOMSPAN_FUNCTION constexpr data_handle data() const { return data_; }
  ATOMSPAN_FUNCTION constexpr index_t size() const { return layout_.extents.product(); }
  ATOMSPAN_FUNCTION constexpr bool empty() const { return size() == 0; }

  template <integer Index>
  ATOMSPAN_FUNCTION constexpr index_t extent(Index axis) const {
    return layout_.extents.pick(resolve_axis<rank>(axis, faults()).at);
  }
  template <integer Index>
  ATOMSPAN_FUNCTION constexpr index_t stride(Index axis) const {
    return layout_.strides().pick(resolve_axis<rank>(axis, faults()).at);
  }

  template <index_like... Index>
    requires(sizeof...(Index) == rank)
  ATOMSPAN_FUNCTION constexpr decltype(auto) operator()(Index... indices) const {
    return lookup<Bounds>(indices...);
  }
  template <index_array<rank> Array>
  ATOMSPAN_FUNCTION constexpr decltype(auto) operator()(const Array& indices) const {
    return detail::spread<rank>(indices, *this);
  }
  template <index_like Index>
    requires(rank == 1)
  ATOMSPAN_FUNCTION constexpr decltype(auto) operator[](Index index) const {
    return lookup<Bounds>(index);
  }
  template <index_array<rank> Array>
  ATOMSPAN_FUNCTION constexpr decltype(auto) operator[](const Array& indices) const {
    return detail::spread<rank>(indices, *this);
  }

  // Any other indices.
  template <class... Rest>
  ATOMSPAN_HOST_DEVICE T& operator()(refused_index<1 + sizeof...(Rest)>, Rest...) const;
  ATOMSPAN_HOST_DEVICE T& operator[](refused_index<1>) const;

  /// 0 <= i < n on every axis, under every policy.
  template <index_like... Index>
    requires(sizeof...(Index) == rank)
  ATOMSPAN_FUNCTION constexpr bool contains(Index... indices) const {
    int axis = 0;
    return (within(detail::value_of(indices), layout_.extents[axis++]) && ...);
  }
  template <index_array<rank> Array>
  ATOMSPAN_FUNCTION constexpr bool contains(const Array& indices) const {
    return detail::spread<rank>(indices, containing{*this});
  }

  ATOMSPAN_FUNCTION constexpr auto begin() const { return iterator_at(0); }
  ATOMSPAN_FUNCTION constexpr auto end() const { return iterator_at(size()); }

  /// A range keeps its axis and an integer drops it; dropping them all gives the element.
  template <slice_part... Parts>
    requires(sizeof...(Parts) <= rank)
  ATOMSPAN_FUNCTION constexpr decltype(auto) slice(Parts... parts) const {
    constexpr int kept = (rank - ... - int{index_like<Parts>});
    if constexpr (kept == 0) {
      return lookup<bounds::wraparound>(parts...);
    } else {
      slicer<kept, rank, Faults> cut(layout_, faults());
      const bool valid = cut.take_all(parts...);
      return derived(valid, cut.offset, cut.layout);
    }
  }

  /// Drops axis 0, under the span's policy. For rank 1 that leaves the element.
  template <index_like Index>
  ATOMSPAN_FUNCTION constexpr decltype(auto) row(Index index) const {
    if constexpr (rank == 1) {
      return lookup<Bounds>(index);
    } else {
      const axis_position at = detail::resolve<Bounds>(index, layout_.extents[0]);
      if (!at.valid && Bounds != bounds::drop)
        this->report(detail::index_fault(index, 0, layout_.extents[0]));
      const auto rest = row_of(layout_);
      return derived(at.valid, at.valid ? start_of(rest, layout_, at.at) : 0, rest);
    }
  }

  // Along axis 0, as std::span's. Out of range is a fault under every policy.

  template <index_like Offset, index_like Count = lib::size_t>
  ATOMSPAN_FUNCTION constexpr auto subspan(Offset offset, Count count = to_the_end) const {
    const index_t start = saturated(detail::value_of(offset));
    if (!check_offset(start, layout_.extents[0], faults())) return derived(false, 0, layout_);
    const auto asked = detail::value_of(count);
    return part(start, means_to_the_end(asked) ? layout_.extents[0] - start : saturated(asked));
  }
  template <index_like Count>
  ATOMSPAN_FUNCTION constexpr auto first(Count count) const {
    return part(0, saturated(detail::value_of(count)));
  }
  template <index_like Count>
  ATOMSPAN_FUNCTION constexpr auto last(Count count) const {
    const index_t taken = saturated(detail::value_of(count));
    const index_t extent = layout_.extents[0];
    return part(0 <= taken && taken <= extent ? extent - taken : 0, taken);
  }

  /// NumPy's. Its elements are const, since several positions may share one.
  template <index_like... Extents>
    requires(sizeof...(Extents) >= rank)
  ATOMSPAN_FUNCTION constexpr auto broadcast_to(Extents... extents) const {
    strided<sizeof...(Extents)> layout({extents...}, {});
    const bool valid = check_extents(layout.extents, most_elements<T>, faults()) &&
                       broadcast<rank>(layout_, layout, faults());
    return derived<const T>(valid, 0, layout);
  }

  /// The same elements in row-major order, in a new shape. One extent may be -1.
  template <index_like... Extents>
    requires(sizeof...(Extents) >= 1)
  ATOMSPAN_FUNCTION constexpr auto reshape(Extents... extents) const {
    constexpr int made = sizeof...(Extents);
    row_major<made> shape{per_axis<made>{extents...}};
    lib::conditional_t<dense, row_major<made>, strided<made>> layout;
    const bool valid = infer_extent(shape.extents, size(), most_elements<T>, faults()) &&
                       lay_out(layout_, shape, layout, faults());
    return derived(valid, 0, layout);
  }

  ATOMSPAN_FUNCTION constexpr auto ravel() const { return reshape(-1); }

  /// The axes in the given order, or else reversed.
  template <integer... Axes>
    requires(sizeof...(Axes) == 0 || sizeof...(Axes) == rank)
  ATOMSPAN_FUNCTION constexpr auto transpose(Axes... axes) const {
    per_axis<rank> from{axes...};
    if constexpr (sizeof...(Axes) == 0) {
      for (int axis = 0; axis < rank; ++axis) from[axis] = rank - 1 - axis;
    }
    strided<rank> layout;
    const bool valid = permute<rank>(layout_, from, layout, faults());
    return derived(valid, 0, layout);
  }

  /// The plain span under an atomic view.
  ATOMSPAN_FUNCTION constexpr auto span() const
    requires(!plain && by_pointer)
  {
    return view_access::rebind<Bounds, plain_elements>(*this);
  }

 private:
  ATOMSPAN_FUNCTION constexpr const Faults& faults() const { return *this; }

  ATOMSPAN_FUNCTION constexpr void check() const {
    check_extents(layout_.extents, most_elements<T>, faults());
    if constexpr (!dense) check_reach(layout_, most_elements<T>, faults());
    if (data_ == nullptr && !empty()) this->report({fault_kind::null_data, 0, size()});
  }

  template <bounds Policy, class... Index>
  ATOMSPAN_FUNCTION constexpr decltype(auto) lookup(Index... indices) const {
    per_axis<rank> at;
    index_t offset = 0;
    bool valid = true;
    // Most indices need no mapping, and then neighbouring accesses can share their arithmetic.
    constexpr bool tests_first =
        Policy == bounds::periodic || (plain && Policy != bounds::unchecked);
    bool inside = tests_first;
    int axis = 0;
    constexpr bool narrow = dense && is_narrow_grid<Policy, decltype(detail::value_of(indices))...>;
    if constexpr (narrow) {
      inside =
          narrow_grid<rank>(layout_).template find<plain>(at, offset, detail::value_of(indices)...);
    } else if constexpr (tests_first) {
      ((inside &= is_inside<Policy>(tried<Policy>(indices), layout_.extents[axis++])), ...);
    }
    if (inside) [[likely]] {
      if constexpr (!narrow) {
        at = {inside_position<Policy>(tried<Policy>(indices))...};
        offset = layout_.offset(at);
      }
    } else if constexpr (tests_first && maps_indices<Policy>) {
      // Where the compiler knows that no index is negative, wraparound becomes strict.
      valid =
          Policy != bounds::wraparound || (int{below_zero(detail::value_of(indices))} | ...) != 0;
      valid = place_all<Policy, true>(at, valid, detail::kept_here(indices)...);
      offset = layout_.offset(at);
    } else {
      constexpr bool late = Elements::checks_late && target::is_gpu && !survives<Policy>;
      valid = place_all<Policy, !late>(at, true, indices...);
      offset = layout_.offset(at);
    }
    return element<Policy>(at, offset, valid,
                           [&]() ATOMSPAN_INLINED { return first_fault<Policy>(indices...); });
  }

  // These two are not lambdas, since NVRTC takes a generic one for host code.
  struct containing {
    template <class... Index>
    ATOMSPAN_FUNCTION constexpr bool operator()(Index... indices) const {
      return whole.contains(indices...);
    }
    const view& whole;
  };
  template <bounds Policy, class Index>
  ATOMSPAN_FUNCTION constexpr auto tried(Index index) const {
    return masked_if_ring<Policy, rank>(detail::value_of(index), layout_.extents[0]);
  }

  /// False if an index is bad, as it is known to be if not `valid`.
  template <bounds Policy, bool Reports, class... Index>
  ATOMSPAN_FUNCTION constexpr bool place_all(per_axis<rank>& at, bool valid,
                                             Index... indices) const {
    int axis = 0;
    if (valid) ((valid &= place<Policy>(indices, axis++, at)), ...);
    // One branch for all axes: every further one keeps a kernel from overlapping its loads.
    if (Reports && !valid) [[unlikely]] {
      if (Policy != bounds::drop) this->report(first_fault<Policy>(indices...));
      at = {};
    }
    return valid;
  }

  template <bounds Policy, class Index>
  ATOMSPAN_FUNCTION constexpr bool place(Index index, int axis, per_axis<rank>& at) const {
    const axis_position position = detail::resolve<Policy>(index, layout_.extents[axis]);
    at[axis] = position.at;
    return position.valid;
  }

  template <bounds Policy, class... Index>
  ATOMSPAN_FUNCTION constexpr fault first_fault(Index... indices) const {
    fault earliest{};
    int axis = 0;
    static_cast<void>((is_at_fault<Policy>(indices, axis++, earliest) || ...));
    return earliest;
  }

  template <bounds Policy, class Index>
  ATOMSPAN_FUNCTION constexpr bool is_at_fault(Index index, int axis, fault& what) const {
    what = detail::index_fault(index, axis, layout_.extents[axis]);
    return !detail::resolve<Policy>(index, layout_.extents[axis]).valid;
  }

  /// After a survivable fault the view is empty, so every use of it is dropped too.
  template <class Element = T, class NewLayout>
  ATOMSPAN_FUNCTION constexpr auto derived(bool valid, index_t offset, NewLayout layout) const {
    using made = view_t<Element, NewLayout, Bounds, Elements, Faults>;
    return made(trusted{}, valid ? data_ + offset : data_, valid ? layout : NewLayout{}, faults());
  }

  /// `start` is in range.
  ATOMSPAN_FUNCTION constexpr auto part(index_t start, index_t count) const {
    if (!check_count(count, layout_.extents[0] - start, faults()))
      return derived(false, 0, layout_);
    Layout layout = layout_;
    layout.extents[0] = count;
    return derived(true, start_of(layout, layout_, start), layout);
  }

  ATOMSPAN_FUNCTION constexpr auto iterator_at(index_t count) const {
    if constexpr (dense && plain) {
      return data_ + count;
    } else {
      return view_iterator<view>(*this, count);
    }
  }

  data_handle data_{};
  Layout layout_;
};
}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
