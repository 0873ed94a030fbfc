// What a thread does after losing a compare-and-swap, or while it waits.
//
// Only one swap of a word succeeds in each round trip to the cache, and the failing ones queue up
// and lengthen that trip. So a warp's losers make one swap for each word, and then stand back.
#pragma once

#include <atomspan/arch/cuda/access.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

template <class Word>
ATOMSPAN_DEVICE Word shuffle(unsigned lanes, Word value, int from) {
  if constexpr (sizeof(Word) == 16) {
    const auto parts = detail::bit_cast<halves>(value);
    return detail::bit_cast<Word>(
        halves{__shfl_sync(lanes, parts.low, from), __shfl_sync(lanes, parts.high, from)});
  } else {
    return __shfl_sync(lanes, value, from);
  }
}

ATOMSPAN_DEVICE unsigned lanes_below() {
  unsigned mask = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
  return mask;
}

/// The lanes that want one word pass its value from each to the next, applying their changes, and
/// the last swaps the outcome in. On success `seen` is what this lane's change was applied to.
template <thread_scope Scope, class Word, class Change>
ATOMSPAN_DEVICE bool swap_together(Word* word, Word& seen, const Change& change) {
  const unsigned lanes = __activemask();
  const unsigned peers = __match_any_sync(lanes, reinterpret_cast<unsigned long long>(word));
  const unsigned earlier = peers & lanes_below();
  const int last = 31 - __clz(static_cast<int>(peers));
  const int before = 31 - __clz(static_cast<int>(earlier | 1U));
  const int turn = __popc(earlier);

  const Word start = shuffle(lanes, seen, last);
  Word input = start;
  Word output = change(input);
  for (int step = 1; __any_sync(lanes, turn >= step); ++step) {
    const Word passed = shuffle(lanes, output, before);
    if (turn == step) {
      input = passed;
      output = change(input);
    }
  }

  Word found = start;
  if (turn + 1 == __popc(peers)) {
    found = compare_exchange<Scope>(word, start, output, memory_order::relaxed);
  }
  found = shuffle(lanes, found, last);
  seen = found == start ? input : found;
  return found == start;
}

/// Sleeps for a random time: up to 256 ns at first, four times longer with each failure, and never
/// more than a millisecond.
ATOMSPAN_DEVICE void back_off(unsigned failures) {
  const unsigned bits = 8 + 2 * min(failures, 6U);
  __nanosleep((static_cast<unsigned>(clock64()) * 0x9e3779b1U) >> (32 - bits));
}

/// True if it has made the update, and then `seen` is the previous value. If not, `seen` is what
/// to try next.
template <thread_scope Scope, class Word, class Change>
ATOMSPAN_DEVICE bool ease_contention(Word* word, Word& seen, unsigned failures,
                                     const Change& change) {
  // Shared memory answers in a few cycles, so retrying at once is cheapest.
  if (!is_global(word)) return false;
  if (failures > 0) {
    back_off(failures - 1);
    seen = load<Scope>(word, memory_order::relaxed);
  }
  return swap_together<Scope>(word, seen, change);
}

/// Between the polls of a wait: spins at first, then sleeps for up to 4 microseconds.
ATOMSPAN_DEVICE void pause(unsigned polls) {
  constexpr unsigned spins = 8;
  if (polls >= spins) __nanosleep(32U << min(polls - spins, 7U));
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
