// How a block_accumulator reaches its output: by keys, and with the instructions of an atomic view.
#pragma once

#include <atomspan/reduce/reducer.hpp>
#include <atomspan/span/stretch.hpp>
#include <atomspan/span/view_access.hpp>
#include <atomspan/views/atomic_elements.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace exposed {
/// Indexing gives the cell that an atomic view's element would hold.
struct bare_cells : atomic_elements<thread_scope::device, memory_order::relaxed, assume::nothing> {
  template <class T, class Layout, class Culprit>
  ATOMSPAN_FUNCTION static auto make(T* address, const Layout& layout,
                                     const per_axis<Layout::rank>& at, bool valid,
                                     const Culprit& culprit) {
    using Cell = decltype(make_cell(address, layout, at));
    return checked_cell<Cell>(make_cell(address, layout, at), valid, culprit());
  }

  template <class T, class Layout>
  ATOMSPAN_FUNCTION static auto make_droppable(T* address, const Layout& layout,
                                               const per_axis<Layout::rank>& at) {
    using Cell = decltype(make_cell(address, layout, at));
    return droppable_cell<Cell>{make_cell(address, layout, at)};
  }
};
}  // namespace exposed

/// A key is a distance from the lowest address, whatever the rank and strides.
template <class Span, class Reducer>
class accumulator_output {
  using T = typename Span::element_type;
  using State = typename Reducer::state;

 public:
  ATOMSPAN_FUNCTION explicit accumulator_output(const Span& out)
      : out_(out), lowest_(out.data() + detail::stretch_of(layout()).lowest) {}

  ATOMSPAN_FUNCTION index_t keys() const { return detail::stretch_of(layout()).length; }
  ATOMSPAN_FUNCTION index_t key_of(const T* address) const { return address - lowest_; }
  ATOMSPAN_FUNCTION auto cells() const { return view_access::with_elements<bare_cells>(out_); }

  /// Applies a state to a key's element.
  ATOMSPAN_FUNCTION void operator()(index_t key, State state) const {
    T* const address = lowest_ + key;
    if constexpr (pairs_up<T>) {
      const bool paired = detail::has_element_at(layout(), key + detail::partner_side(address));
      commit(paired_cell<T, thread_scope::device, assume::nothing>{{address}, paired}, state);
    } else {
      commit(cell<T, thread_scope::device, assume::nothing>{address}, state);
    }
  }

  template <class Cell>
  ATOMSPAN_FUNCTION static void commit(const Cell& element, State state) {
    if constexpr (Reducer::rounds && one_of<typename Reducer::operation, add_op>) {
      // Rounded first, a 16-bit sum needs no loop.
      if (Reducer::is_in_range(state)) {
        element.template apply_alone<result::unused>(add_op{}, Reducer::rounded(state),
                                                     memory_order::relaxed);
        return;
      }
    }
    detail::commit_element<Reducer>(element.address, state);
  }

 private:
  ATOMSPAN_FUNCTION const auto& layout() const { return view_access::layout(out_); }

  Span out_;
  T* lowest_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
