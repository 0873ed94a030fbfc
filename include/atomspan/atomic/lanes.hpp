// Passing any value between the lanes that run together.
#pragma once

#include <atomspan/core/operations.hpp>
#include ATOMSPAN_PLATFORM_ARCH(lanes.hpp)
#include ATOMSPAN_TARGET_ARCH(lanes.hpp)

namespace ATOMSPAN_NAMESPACE::detail {

ATOMSPAN_FUNCTION target::lane_mask lanes_below() { return target::lanes_to_own() >> 1; }

/// Whether no lane of `lanes` is above this one, which is among them.
ATOMSPAN_FUNCTION bool is_last_of(target::lane_mask lanes) {
  return lanes <= target::lanes_to_own();
}

ATOMSPAN_FUNCTION lib::uint64_t number_of_address(const void* address) {
  return reinterpret_cast<lib::uintptr_t>(address);
}

template <class T, class Move>
ATOMSPAN_FUNCTION T word_by_word(const T& value, const Move& move) {
  if constexpr (sizeof(T) < 4) {
    return detail::bit_cast<T>(static_cast<word_t<T>>(move(detail::to_word(value))));
  } else {
    struct words {
      unsigned word[sizeof(T) / 4];
    };
    auto parts = detail::bit_cast<words>(value);
    ATOMSPAN_UNROLL
    for (unsigned& word : parts.word) word = move(word);
    return detail::bit_cast<T>(parts);
  }
}

// Every one of `lanes` must make these calls. Any other lane's value is rubbish.

template <class T>
ATOMSPAN_FUNCTION T read_lane(const target::converged_lanes& lanes, const T& value, int lane) {
  return detail::word_by_word(
      value, [&](unsigned word) ATOMSPAN_INLINED { return lanes.read(word, lane); });
}

/// The neighbour's value, or lane 0's own.
ATOMSPAN_FUNCTION unsigned read_previous(const target::converged_lanes& lanes, unsigned value) {
  bool found = false;
  return lanes.read_below(value, 1, 0, found);
}

/// Whether there is a lane below, with the same value.
ATOMSPAN_FUNCTION bool repeats_previous(const target::converged_lanes& lanes, unsigned value) {
  bool found = false;
  const bool same = lanes.read_below(value, 1, 0, found) == value;
  return same && found;
}

/// op(a, b), or `a` if it is not `wanted`.
template <class Op, class Number>
ATOMSPAN_FUNCTION Number merged(Op op, Number a, Number b, bool wanted = true) {
  if constexpr (is_pack<Number>) {
    ATOMSPAN_UNROLL
    for (int i = 0; i < Number::lanes; ++i) a.lane[i] = merged(op, a.lane[i], b.lane[i], wanted);
    return a;
  } else if constexpr (!integer<Number> && !float_format<Number>) {
    return wanted ? op(a, b) : a;
  } else {
    const auto total = to_word(op(a, b));
    return detail::bit_cast<Number>(wanted ? total : to_word(a));
  }
}

/// Brings the total of each set of `peers` to its last lane. A lane's reach doubles in each round.
template <class Op, class Number>
ATOMSPAN_FUNCTION void total_peers(const target::converged_lanes& lanes, target::lane_mask peers,
                                   Op op, Number& operand) {
  for (int from = target::highest_of(peers & lanes_below()); lanes.where(from >= 0) != 0;) {
    operand = detail::merged(op, operand, detail::read_lane(lanes, operand, from), from >= 0);
    const int next = read_lane(lanes, from, from);
    from = from >= 0 ? next : from;
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
