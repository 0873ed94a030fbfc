// Adds a zero, or a float so small that an instruction which flushes subnormals might be inexact.
#pragma once

#include <atomspan/atomic/cas_loop.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <thread_scope Scope, assume Assume, class Op, class Number>
inline constexpr bool has_small_operands =
    one_of<Op, add_op> && one_of<Number, float> && has_native<Scope, Assume, Op, Number> &&
    !assumes<Assume, assume::no_subnormals>;

/// For a relaxed update whose result is unused. A warp's losers then add up their operands, which
/// takes fewer registers from every `store_add` than sharing a swap would.
template <thread_scope Scope, class BackOff>
ATOMSPAN_FUNCTION void add_in_any_grouping(unsigned* word, unsigned seen, float operand) {
  const auto swaps = [&]() ATOMSPAN_INLINED {
    const unsigned expected = seen;
    const unsigned wanted = to_word(add_op{}(detail::bit_cast<float>(seen), operand));
    if (wanted != seen)
      seen = target::compare_exchange<Scope>(word, seen, wanted, memory_order::relaxed);
    return seen == expected;
  };
  if (swaps()) return;
  const target::converged_lanes lanes;
  const target::lane_mask peers = lanes.matching(number_of_address(word));
  detail::total_peers(lanes, peers, add_op{}, operand);
  for (const BackOff delay{}; is_last_of(peers) && !swaps();) {
    if (delay.sleep()) seen = target::load<Scope>(word, memory_order::relaxed);
  }
  lanes.meet();
}

/// Such an operand seldom changes anything. Adding an integer 0 is then the write that an order
/// needs, and unlike a swap it cannot fail.
template <thread_scope Scope, assume Assume, result Result>
ATOMSPAN_FUNCTION float add_small_float(float* cell, float operand, steps how) {
  unsigned seen = 0;
  if (how.must_write) {
    try_native<Scope, Assume, result::wanted>(add_op{}, word_at(cell), 0U, how.order, seen);
  } else {
    seen = target::load<Scope>(word_at(cell), how.order);
  }
  const auto previous = detail::bit_cast<float>(seen);
  if (to_word(add_op{}(previous, operand)) == seen) return previous;
  if constexpr (Result == result::unused && !one_of<target::back_off, void>) {
    if (!how.must_write) {
      add_in_any_grouping<Scope, target::back_off>(word_at(cell), seen, operand);
      return {};
    }
  }
  return update_by_loop<Scope, true>(add_op{}, cell, seen, operand, how);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
