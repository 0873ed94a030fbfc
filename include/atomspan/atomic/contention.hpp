// What the lanes of a warp do after losing a compare-and-swap.
//
// Only one swap of a word succeeds in each round trip to the cache, and the failing ones queue up
// and lengthen that trip. So the losers make one swap for each word, and stand back between tries.
#pragma once

#include <atomspan/atomic/lanes.hpp>
#include <atomspan/atomic/native.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Finishes this lane's update, and returns what its change was applied to. The lanes that want one
/// word pass its value from each to the next, applying their changes, and the last swaps it in.
template <thread_scope Scope, thread_scope Reach, class BackOff, class Word, class Change>
ATOMSPAN_FUNCTION Word swap_together(Word* word, Word seen, bool ordered, const Change& change) {
  const target::converged_lanes lanes;
  const target::lane_mask peers = lanes.matching(number_of_address(word) | unsigned{ordered});
  const int before = target::highest_of(peers & lanes_below());
  const int last = target::highest_of(peers);
  const bool swaps = is_last_of(peers);
  int longest = 1;
  while (lanes.where(target::count_of(peers) > longest) != 0) longest *= 2;

  // A fence orders only its own thread's swap, so the last lane fences for the others too.
  const bool vouches = ordered && swaps && before >= 0;
  lanes.meet();
  if (vouches) target::fence<Scope>(memory_order::release);

  Word previous{};
  bool done = false;
  for (const BackOff delay{};;) {
    const Word start = detail::read_lane(lanes, seen, last);
    Word input = start;
    Word output = change(input);
    const auto pass_along = [&]() ATOMSPAN_INLINED {
      const Word passed = detail::read_lane(lanes, output, before);
      const Word changed = change(passed);
      input = before >= 0 ? passed : input;
      output = before >= 0 ? changed : output;
    };
    // The word goes stale meanwhile, so long chains get faster code. Spare passes do no harm.
    if (lanes.is_whole() && longest >= 8) {
      ATOMSPAN_NO_UNROLL
      for (int passes = 0; passes < longest; passes += 8) {
        ATOMSPAN_UNROLL
        for (int pass = 0; pass < 8; ++pass) pass_along();
      }
    } else {
      ATOMSPAN_NO_UNROLL
      for (int passes = 1; passes < longest; ++passes) pass_along();
    }
    if (swaps && !done && (ordered || output != start)) {
      seen = target::compare_exchange<Reach>(word, start, output, memory_order::relaxed);
    }
    if (detail::read_lane(lanes, seen, last) == start && !done) {
      previous = input;
      done = true;
    }
    if (lanes.where(!done) == 0) break;
    if (delay.sleep() && swaps && !done) seen = target::load<Reach>(word, memory_order::relaxed);
  }

  if (vouches) target::fence<Scope>(memory_order::acquire);
  lanes.meet();
  return previous;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
