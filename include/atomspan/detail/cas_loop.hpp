// The one compare-and-swap loop. It compares bits, so a NaN cannot keep it spinning.
#pragma once

#include <atomspan/detail/native.hpp>

namespace atomspan::detail {

/// Combining tries an operation on values that may never be stored. A user's function is spared.
template <class Op>
concept combinable = !requires { typename Op::user_function; };

/// Replaces *word by change(*word), and returns what it replaced. `Eased` lets the back end
/// combine and delay the retries of relaxed updates, at some cost in code size.
template <thread_scope Scope, bool Eased, class W, class Change>
ATOMSPAN_FUNCTION W cas_loop(W* word, steps how, const Change& change) {
  W seen = target::load<Scope>(word, memory_order::relaxed);
  for (unsigned failures = 0;; ++failures) {
    const W wanted = change(seen);
    if (wanted == seen && !how.must_write) return seen;
    const W found = target::compare_exchange<Scope>(word, seen, wanted, how.order);
    if (found == seen) return seen;
    seen = found;
    if constexpr (Eased) {
      // A thread's fences order only its own write, so an ordered update cannot be handed over.
      if (!how.must_write && target::ease_contention<Scope>(word, seen, failures, change)) {
        return seen;
      }
    }
  }
}

template <thread_scope Scope, bool Eased, class Op, class N>
ATOMSPAN_FUNCTION N update_by_loop(const Op& op, N* cell, N operand, steps how) {
  return detail::bit_cast<N>(cas_loop<Scope, Eased>(word_at(cell), how, [&](word_t<N> stored) {
    return to_word(op(detail::bit_cast<N>(stored), operand));
  }));
}

}  // namespace atomspan::detail
