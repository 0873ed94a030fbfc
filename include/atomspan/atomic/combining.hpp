// Makes one update of all that a warp's lanes have for one address.
//
// Finding every lane with the same address is slow, so two cheap probes come first: each lane
// compares its address with its neighbour's, and with the last lane's. What they miss is applied
// lane by lane, and is no less right.
#pragma once

#include <atomspan/atomic/lanes.hpp>
#include <atomspan/atomic/update.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// What a lane is left to apply.
template <class Number>
struct share {
  Number operand;
  target::lane_mask later = 0;  // some of the lanes above that take it over, if any do
  int lanes = 1;                // whose operands that is
};

/// Brings each run's total to its last lane. `joined` lanes belong with the lane below.
template <class Op, class Number>
ATOMSPAN_FUNCTION share<Number> share_in_runs(const target::converged_lanes& lanes,
                                              target::lane_mask joined, Number operand) {
  constexpr int widest = 8 * sizeof joined;
  const target::lane_mask so_far = target::lanes_to_own();
  const int first = target::highest_of(~joined & so_far);
  ATOMSPAN_UNROLL
  for (int distance = 1; distance < widest; distance *= 2) {
    bool in_run = false;
    const Number earlier = detail::word_by_word(operand, [&](unsigned word) ATOMSPAN_INLINED {
      return lanes.read_below(word, distance, first, in_run);
    });
    operand = detail::merged(Op{}, operand, earlier, in_run);
  }
  return {operand, joined & (so_far + 1), target::count_of(so_far >> first)};
}

/// Whether the lanes that have `joined` their neighbours are too few for an update that is `quick`.
ATOMSPAN_FUNCTION bool is_by_chance(const target::converged_lanes& lanes, target::lane_mask joined,
                                    bool quick) {
  return lanes.where(quick) != 0 && target::count_of(joined) < 4;
}

/// In place of a `false`, this spares the vote and its registers.
struct never_quick {};

ATOMSPAN_FUNCTION bool is_by_chance(const target::converged_lanes& /*lanes*/,
                                    target::lane_mask /*joined*/, never_quick /*quick*/) {
  return false;
}

/// `joined` lanes have the same low half of an address as the one before them.
template <class Op, class Number>
ATOMSPAN_FUNCTION share<Number> share_among_peers(const target::converged_lanes& lanes,
                                                  target::lane_mask joined, lib::uint64_t address,
                                                  Number operand) {
  if (joined == 0) {
    const auto low = static_cast<unsigned>(address);
    const int last = target::highest_of(lanes.mask());
    // Counting this vote in place of the shift can crash ptxas 13.0.
    if (lanes.where(lanes.read(low, last) == low) == target::lane_mask{1} << last) return {operand};
  }
  const target::lane_mask peers = lanes.matching(address);
  detail::total_peers(lanes, peers, Op{}, operand);
  return {operand, peers & ~target::lanes_to_own(), target::count_of(peers)};
}

template <class Op, class Number, class Quick>
ATOMSPAN_RARE_FUNCTION share<Number> share_in_part(target::converged_lanes lanes,
                                                   lib::uint64_t address, Number operand,
                                                   Quick quick) {
  const auto low = static_cast<unsigned>(address);
  const int before = target::highest_of(lanes.mask() & lanes_below());
  const target::lane_mask joined = lanes.where(lanes.read(low, before) == low && before >= 0);
  if (is_by_chance(lanes, joined, quick)) return {operand};
  return detail::share_among_peers<Op>(lanes, joined, address, operand);
}

template <class Op, class Number, class Quick>
ATOMSPAN_FUNCTION share<Number> share_in_whole(const target::converged_lanes& lanes,
                                               lib::uint64_t address, Number operand, Quick quick) {
  // A narrow update is so cheap that a look at the high half would show, unless it is a run's.
  constexpr bool both_halves = sizeof(Number) >= 8;
  const auto high = static_cast<unsigned>(address >> 32);
  bool repeats = repeats_previous(lanes, static_cast<unsigned>(address));
  if (both_halves) repeats &= repeats_previous(lanes, high);
  target::lane_mask joined = lanes.where(repeats);
  if (4 * target::count_of(joined) < 3 * target::count_of(lanes.mask())) {
    if (is_by_chance(lanes, joined, quick)) return {operand};
    return detail::share_among_peers<Op>(lanes, joined, address, operand);
  }
  if (!both_halves) joined &= lanes.where(repeats_previous(lanes, high));
  return detail::share_in_runs<Op>(lanes, joined, operand);
}

/// Calls apply(total, lanes) in one lane for each address, with the operands of that many merged,
/// or in every lane that is `alone`. Whatever a lane does next comes after its update, whoever made
/// that. `quick` says that the update is so cheap that a few chance repeats do not pay for the
/// search.
template <class Op, class Number, class Quick, class Apply>
ATOMSPAN_FUNCTION void combine(const void* cell, Number operand, bool alone, Quick quick,
                               const Apply& apply) {
  target::converged_lanes lanes(nullptr);
  share<Number> own{operand};
  if (!alone) {
    lanes = {};
    own = lanes.is_whole()
              ? detail::share_in_whole<Op>(lanes, number_of_address(cell), operand, quick)
              : detail::share_in_part<Op>(lanes, number_of_address(cell), operand, quick);
  }
  if (own.later == 0) apply(own.operand, own.lanes);
  if (!alone) lanes.meet();
}

/// Whether shared memory takes a warp's updates of one address faster than they can be combined.
template <class Op, class Number>
inline constexpr bool is_quick_when_shared =
    use_native &&
    (target::has_shared_instruction<Op, Number> || (subword<Number> && bitwise<Op>) ||
     (orders_as_integer<Op, Number> && target::has_shared_instruction<maximum_op, word_t<Number>>));

/// cell.apply_alone(...), unless the result is unused and another lane can make the update.
template <thread_scope Scope, result Result, class Cell, class Op, class Number>
ATOMSPAN_FUNCTION Number apply_combined(const Cell& cell, Op op, Number operand,
                                        memory_order order) {
  if constexpr (target::is_gpu && !ATOMSPAN_UNOPTIMISED && Result == result::unused &&
                Scope != thread_scope::thread && in_any_order<Op>) {
    const void* const address = const_cast<typename Cell::value_type*>(cell.address);
    // Every thread's own memory has the same addresses.
    const bool alone = order != memory_order::relaxed || target::is_private(address) ||
                       (is_quick_when_shared<Op, Number> && target::is_shared(address));
    detail::combine<Op>(address, operand, alone, target::is_shared(address),
                        [&](Number total, int /*lanes*/) ATOMSPAN_INLINED {
                          cell.template apply_alone<Result>(op, total, order);
                        });
    return {};
  } else {
    return cell.template apply_alone<Result>(op, operand, order);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
