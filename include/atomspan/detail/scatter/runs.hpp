// Combines neighbouring updates of one bin in registers, which is most of the work on sorted keys.
#pragma once

#include <atomspan/detail/scatter/kernel_parts.hpp>

namespace atomspan::detail {

template <class T>
ATOMSPAN_DEVICE T value_from_below(T value, unsigned distance) {
  struct words {
    unsigned word[sizeof(T) / sizeof(unsigned)];
  };
  auto parts = detail::bit_cast<words>(value);
  for (unsigned& word : parts.word) word = platform::from_lane_below(word, distance);
  return detail::bit_cast<T>(parts);
}

/// Moves each run's total to its last update, and marks the others `no_bin`. Every lane calls it.
template <class Op, class Key, class P, int Count>
ATOMSPAN_DEVICE void combine_runs(Key (&bins)[Count], P (&partials)[Count]) {
  Key& bin = bins[Count - 1];
  P& partial = partials[Count - 1];
  const unsigned lane = threadIdx.x % platform::warp_lanes();
  const platform::lane_mask joined = platform::lanes_where(value_from_below(bin, 1) == bin && lane != 0);
  // A few chance repeats do not pay for the work.
  if (__popcll(joined) < 12) return;

  ATOMSPAN_UNROLL
  for (int i = 1; i < Count; ++i) {
    if (bins[i] == bins[i - 1]) {
      partials[i] = combine<Op>(partials[i - 1], partials[i]);
      bins[i - 1] = no_bin<Key>;
    }
  }

  // How many lanes directly below end in the same bin.
  const auto starts = static_cast<unsigned long long>(~joined) << (63 - lane);
  const auto run = static_cast<unsigned>(__clzll(static_cast<long long>(starts)));
  for (unsigned distance = 1; distance < platform::warp_lanes(); distance *= 2) {
    const P below = value_from_below(partial, distance);
    if (distance <= run) partial = combine<Op>(below, partial);
  }
  if ((joined >> lane & 2U) != 0) bin = no_bin<Key>;
}

}  // namespace atomspan::detail
