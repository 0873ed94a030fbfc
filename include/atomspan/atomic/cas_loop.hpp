// The one compare-and-swap loop. It compares bits, so a NaN cannot keep it spinning.
#pragma once

#include <atomspan/atomic/contention.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Sharing a swap may call the operation on values that are never stored, which a user's function
/// may not expect.
template <class Op>
concept shares_swaps = !requires { typename Op::user_function; };

/// Replaces *word, last `seen` so, by change(*word), and returns what it replaced. `Eased` lets a
/// warp share and delay its retries, at some cost in code size. `Scope` is the element's, and
/// `Reach` its word's.
template <thread_scope Scope, thread_scope Reach, bool Eased, class Word, class Change>
ATOMSPAN_FUNCTION Word cas_loop(Word* word, Word seen, steps how, const Change& change) {
  for (int lost = 1;; ++lost) {
    const Word wanted = change(seen);
    if (wanted == seen && !how.must_write) return seen;
    const Word found = target::compare_exchange<Reach>(word, seen, wanted, how.order);
    if (found == seen) return seen;
    seen = found;
    if constexpr (Eased && !ATOMSPAN_UNOPTIMISED && !one_of<target::back_off, void>) {
      // Retrying at once is cheapest after one loss, and in shared memory, which answers quickly.
      if (lost >= 2 && !target::is_shared(word)) {
        return detail::swap_together<Scope, Reach, target::back_off>(word, seen, how.must_write,
                                                                     change);
      }
    }
  }
}

template <thread_scope Scope, bool Eased, class Op, class Number>
ATOMSPAN_FUNCTION Number update_by_loop(const Op& op, Number* cell, word_t<Number> seen,
                                        Number operand, steps how) {
  return detail::bit_cast<Number>(
      cas_loop<Scope, Scope, Eased>(word_at(cell), seen, how, [&](word_t<Number> stored) {
        return to_word(op(detail::bit_cast<Number>(stored), operand));
      }));
}

}  // namespace ATOMSPAN_NAMESPACE::detail
