// How a block_accumulator reaches its output: by keys, and with the instructions of an atomic view.
#pragma once

#include <atomspan/reduce/accumulator_table.hpp>
#include <atomspan/span/stretch.hpp>
#include <atomspan/span/view_access.hpp>
#include <atomspan/views/atomic_elements.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Declared only, to find what a view's `data()` is.
template <class Span>
ATOMSPAN_HOST_DEVICE auto handle_in(const Span& span) -> decltype(span.data());

/// A key is a distance from the lowest address, whatever the rank and strides. A view whose
/// `Handle` is no pointer specialises this.
template <class Span, class Op,
          class Handle = decltype(detail::handle_in(*static_cast<const Span*>(nullptr)))>
class accumulator_output {
  using T = typename Span::element_type;
  using Reducer = reducer_for<Op, T>;
  using State = typename Reducer::state;

 public:
  using reducer = Reducer;
  using table = accumulator_table<Reducer>;

  ATOMSPAN_FUNCTION explicit accumulator_output(const Span& out)
      : out_(out), lowest_(out.data() + detail::stretch_of(layout()).lowest) {}

  ATOMSPAN_FUNCTION index_t keys() const { return detail::stretch_of(layout()).length; }

  ATOMSPAN_FUNCTION auto elements() const {
    return view_access::with_elements<
        atomic_elements<thread_scope::device, memory_order::relaxed, assume::nothing>>(out_);
  }

  /// Takes an update into the table, or else to the element.
  template <class Cell>
  ATOMSPAN_FUNCTION void take(table& held, const Cell& element, State state) const {
    const index_t key = element.address - lowest_;
    if (held.is_roomy()) return held.update(static_cast<unsigned>(key), state);

    const unsigned slot = held.is_open(key) ? held.find(key) : table::absent;
    const bool in_table = slot != table::absent;
    const bool alone = is_quick_when_shared<Op, State> && in_table;
    detail::combine<Op>(element.address, state, alone, in_table,
                        [&](State total, int /*lanes*/) ATOMSPAN_INLINED {
                          in_table ? held.update(slot, total) : commit(element, total);
                        });
  }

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

 private:
  template <class Cell>
  ATOMSPAN_FUNCTION static void commit(const Cell& element, State state) {
    if constexpr (Reducer::rounds && one_of<Op, add_op>) {
      // Rounded first, a 16-bit sum needs no loop.
      if (Reducer::is_in_range(state)) {
        element.template apply_alone<result::unused>(add_op{}, Reducer::rounded(state),
                                                     memory_order::relaxed);
        return;
      }
    }
    detail::commit_element<Reducer>(element.address, state);
  }

  ATOMSPAN_FUNCTION const auto& layout() const { return view_access::layout(out_); }

  Span out_;
  T* lowest_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
