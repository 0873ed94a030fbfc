// Combines neighbouring updates of one bin in registers, which is most of the work on sorted keys.
#pragma once

#include <atomspan/atomic/lanes.hpp>
#include ATOMSPAN_PLATFORM_ARCH(block.hpp)

namespace ATOMSPAN_NAMESPACE::detail {

/// The key of an update that has been dropped or passed on.
template <class Key>
inline constexpr Key no_bin = static_cast<Key>(-1);

ATOMSPAN_DEVICE unsigned warp_lane() { return threadIdx.x % platform::warp_lanes(); }

template <class T>
ATOMSPAN_DEVICE T value_from_below(T value, unsigned distance) {
  return detail::word_by_word(value, [&](unsigned word) ATOMSPAN_INLINED {
    return platform::from_lane_below(word, distance);
  });
}

// Every lane of the warp must call these.

/// The lanes whose key is the same as that of the lane below.
template <class Key>
ATOMSPAN_DEVICE platform::lane_mask repeating_lanes(Key key) {
  return platform::lanes_where(value_from_below(key, 1) == key && warp_lane() != 0);
}

/// Where a lane stands in its run: the neighbouring lanes that have its key.
struct lane_run {
  unsigned before;  // the lanes below this one
  unsigned length;  // from this lane on
};

ATOMSPAN_DEVICE lane_run run_of_lane(platform::lane_mask repeating) {
  const unsigned lane = warp_lane();
  const unsigned long long firsts = ~static_cast<unsigned long long>(repeating);
  const unsigned long long later = firsts >> lane >> 1 | 1ULL << (63 - lane);
  return {static_cast<unsigned>(platform::leading_zeros(firsts << (63 - lane))),
          static_cast<unsigned>(64 - platform::leading_zeros(later & (0 - later)))};
}

/// A few chance repeats do not pay for the work.
ATOMSPAN_DEVICE bool has_runs(platform::lane_mask repeating) { return __popcll(repeating) >= 12; }

/// Moves each run's total to its last update, and marks the others `no_bin`. `joined` is the
/// `repeating_lanes` of the last keys.
template <class Reducer, class Key, class State, int Count>
ATOMSPAN_DEVICE void combine_runs(Key (&bins)[Count], State (&states)[Count],
                                  platform::lane_mask joined) {
  Key& bin = bins[Count - 1];
  State& state = states[Count - 1];
  const unsigned lane = warp_lane();
  ATOMSPAN_UNROLL
  for (int i = 1; i < Count; ++i) {
    if (bins[i] == bins[i - 1]) {
      states[i] = Reducer::combine(states[i - 1], states[i]);
      bins[i - 1] = no_bin<Key>;
    }
  }

  const unsigned run = run_of_lane(joined).before;
  for (unsigned distance = 1; distance < platform::warp_lanes(); distance *= 2) {
    const State below = value_from_below(state, distance);
    if (distance <= run) state = Reducer::combine(below, state);
  }
  if ((joined >> lane & 2U) != 0) bin = no_bin<Key>;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
