// A block_accumulator over exact sums. Its table gathers digits, with a key for each word.
#pragma once

#include <atomspan/exact/elements.hpp>
#include <atomspan/reduce/accumulator_output.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Declared only, to find a view's format.
template <class T, class Layout, bounds Bounds, class Format, class Faults>
ATOMSPAN_HOST_DEVICE Format
format_in(const view<T, Layout, Bounds, exact_elements<Format>, Faults>&);

template <class Span, class Op>
class accumulator_output<Span, Op, cell_words> {
  using Format = decltype(detail::format_in(*static_cast<const Span*>(nullptr)));

 public:
  using reducer = reducer_for<add_op, lib::int64_t>;
  using table = accumulator_table<reducer>;

  ATOMSPAN_FUNCTION explicit accumulator_output(const Span& out)
      : out_(out), cells_(detail::stretch_of(view_access::layout(out))) {
    static_assert(one_of<Op, add_op>, "atomspan: an accumulator over exact sums takes op::add");
  }

  ATOMSPAN_FUNCTION index_t keys() const { return cells_.length * Format::top; }
  ATOMSPAN_FUNCTION const Span& elements() const { return out_; }

  template <class Cell>
  ATOMSPAN_FUNCTION void take(table& held, const Cell& cell, typename Format::number value) const {
    const index_t key = cell.address - lowest().address;
    const bool open = held.is_open(key);
    detail::combine_terms(cell, cell.term_for(value), held.is_roomy(), open,
                          [&](term<Format> total) ATOMSPAN_INLINED {
                            open ? gather(held, key, total) : detail::add_term(cell, total);
                          });
  }

  ATOMSPAN_FUNCTION void operator()(index_t key, lib::int64_t amount) const {
    const auto plane = static_cast<int>(key / cells_.length);
    commit(key - plane * cells_.length, plane, amount);
  }

 private:
  /// A table's 32 copies of this much still add up within a word.
  static constexpr int most_bits = 56;

  ATOMSPAN_FUNCTION cell_words lowest() const { return out_.data() + cells_.lowest; }

  ATOMSPAN_FUNCTION void gather(table& held, index_t cell, term<Format> given) const {
    const auto all = detail::digits_of(given);
    ATOMSPAN_UNROLL
    for (int i = 0; i < Format::term_digits; ++i) {
      lib::int64_t amount = all.of[i];
      if (!all.due[i]) continue;
      const unsigned slot = held.find((given.plane + i) * cells_.length + cell);
      if (slot != table::absent) {
        const auto state = make_relaxed_ref<thread_scope::block>(held.claim(slot));
        if (fits(state.fetch_add(amount), most_bits)) continue;
        amount = state.exchange(0);
      }
      commit(cell, given.plane + i, amount);
    }
  }

  ATOMSPAN_FUNCTION void commit(index_t cell, int plane, lib::int64_t amount) const {
    detail::add_amount<Format>(lowest() + cell, plane, amount);
  }

  Span out_;
  stretch cells_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
