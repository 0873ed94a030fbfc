// The one compare-and-swap loop. It compares bits, so a NaN cannot keep it spinning.
#pragma once

#include <atomspan/atomic/native.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Combining tries an operation on values that may never be stored. A user's function is spared.
template <class Op>
concept combinable = !requires { typename Op::user_function; };

/// Replaces *word by change(*word), and returns what it replaced. `Eased` lets the back end
/// combine and delay the retries of relaxed updates, at some cost in code size.
template <thread_scope Scope, bool Eased, class Word, class Change>
ATOMSPAN_FUNCTION Word cas_loop(Word* word, steps how, const Change& change) {
  Word seen = target::load<Scope>(word, memory_order::relaxed);
  for (unsigned failures = 0;; ++failures) {
    const Word wanted = change(seen);
    if (wanted == seen && !how.must_write) return seen;
    const Word found = target::compare_exchange<Scope>(word, seen, wanted, how.order);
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

template <thread_scope Scope, bool Eased, class Op, class Number>
ATOMSPAN_FUNCTION Number update_by_loop(const Op& op, Number* cell, Number operand, steps how) {
  return detail::bit_cast<Number>(
      cas_loop<Scope, Eased>(word_at(cell), how, [&](word_t<Number> stored) {
        return to_word(op(detail::bit_cast<Number>(stored), operand));
      }));
}

}  // namespace ATOMSPAN_NAMESPACE::detail
