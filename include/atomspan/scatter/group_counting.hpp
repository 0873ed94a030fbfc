// The first step of grouping: each update learns its group's slot, and its own rank there.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/checked_bins.hpp>
#include <atomspan/scatter/group_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr unsigned no_slot = ~0U;

/// A block has a tile of items, and a thread one of them or a few, whose loads then overlap.
ATOMSPAN_DEVICE unsigned own_item(int i) {
  return blockIdx.x * grouping_tile + static_cast<unsigned>(i) * blockDim.x + threadIdx.x;
}

/// Calls visit(i, item) for each of the thread's that is below `end`.
template <class Visit>
ATOMSPAN_DEVICE void for_own_items(index_t end, const Visit& visit) {
  ATOMSPAN_UNROLL
  for (int i = 0; i < group_size; ++i) {
    if (static_cast<unsigned>(i) * blockDim.x < grouping_tile && own_item(i) < end)
      visit(i, own_item(i));
  }
}

/// A tile's updates meet here first, so that a hot bin takes about one global update from each.
struct tile_meeting {
  static constexpr int hash_bits = 11;

  index_t bins[grouping_tile];
  group_place places[grouping_tile];
  unsigned leaders[1 << hash_bits];
};

/// The slot of a bin in the global hash table, where a slot has one of its rows plus one.
template <class Keys>
ATOMSPAN_DEVICE unsigned hashed_slot(const Keys& keys, const group_plan& plan,
                                     const call_state& call, index_t bin, unsigned row) {
  const auto mask = static_cast<unsigned>(plan.slots - 1);
  auto slot =
      static_cast<unsigned>(mixed_bits(bin) >> 1 >> platform::leading_zeros(to_word(plan.slots)));
  for (unsigned step = 1;; slot = (slot + step++) & mask) {
    const unsigned held =
        swap_word<thread_scope::device>(call.at<unsigned>(plan.holders)[slot], 0U, row + 1);
    if (held == 0 || keys.bin_at(held - 1) == bin) return slot;
  }
}

/// The first of each run in a warp speaks for it. Those all write their number at their bin's hash,
/// and the one that stays leads the others of its bin. A hot bin nearly always has that one.
template <class Keys>
ATOMSPAN_DEVICE void count_rows(const Keys& keys, const group_plan& plan, const call_state& call) {
  constexpr thread_scope block = thread_scope::block;
  tile_meeting& tile = *block_notes<unsigned>::rest<tile_meeting>();
  const auto leader_for = [&](index_t bin) ATOMSPAN_INLINED {
    return tile.leaders + (mixed_bits(bin) >> (64 - tile.hash_bits));
  };
  const auto for_whole_tile = [](const auto& visit) ATOMSPAN_INLINED {
    for_own_items(largest_index, [&](int i, unsigned row)
                                     ATOMSPAN_INLINED { visit(i, row, row % grouping_tile); });
  };

  group<index_t> rows = updates_from(keys.updates());
  for_whole_tile([&](int i, unsigned row, unsigned /*own*/)
                     ATOMSPAN_INLINED { rows.item[i] = row; });
  const group<index_t> bins = detail::checked_bins(keys, call, rows, whole_group_bits);
  unsigned leading = 0;              // a bit for each that no other speaks for
  unsigned behind[group_size] = {};  // the first of its run
  for_whole_tile([&](int i, unsigned /*row*/, unsigned own) ATOMSPAN_INLINED {
    const index_t bin = bins.item[i];
    const lane_run run = run_of_lane(repeating_lanes(bin));
    behind[i] = run.before;
    tile.bins[own] = bin;
    tile.places[own] = {no_slot, run.length};
    if (run.before != 0 || bin == no_bin<index_t>) return;
    leading |= 1U << i;
    store_word<block>(*leader_for(bin), own);
  });
  __syncthreads();

  unsigned led[group_size] = {};  // its rank among its leader's, and below that the leader
  for_whole_tile([&](int i, unsigned /*row*/, unsigned own) ATOMSPAN_INLINED {
    const unsigned other =
        (leading >> i & 1U) != 0 ? load_word<block>(*leader_for(tile.bins[own])) : own;
    led[i] = own;
    if (other == own || tile.bins[other] != tile.bins[own]) return;
    leading ^= 1U << i;
    led[i] =
        fetch_add<block>(tile.places[other].rank, tile.places[own].rank) * grouping_tile + other;
  });
  __syncthreads();

  ATOMSPAN_NO_UNROLL
  for (unsigned left = plan.is_hashed ? leading : 0, own = threadIdx.x; left != 0;
       left /= 2, own += blockDim.x) {
    if (left % 2 != 0)
      tile.places[own].slot =
          hashed_slot(keys, plan, call, tile.bins[own], blockIdx.x * grouping_tile + own);
  }
  meet_warp();
  group_place taken[group_size] = {};
  for_whole_tile([&](int i, unsigned /*row*/, unsigned own) ATOMSPAN_INLINED {
    if ((leading >> i & 1U) == 0) return;
    taken[i].slot = plan.is_hashed ? tile.places[own].slot : static_cast<unsigned>(tile.bins[own]);
    taken[i].rank = fetch_add<thread_scope::device>(call.at<unsigned>(plan.sizes)[taken[i].slot],
                                                    tile.places[own].rank);
  });
  for_whole_tile([&](int i, unsigned /*row*/, unsigned own) ATOMSPAN_INLINED {
    if ((leading >> i & 1U) != 0) tile.places[own] = taken[i];
  });
  __syncthreads();

  for_whole_tile([&](int i, unsigned row, unsigned /*own*/) ATOMSPAN_INLINED {
    const unsigned first = platform::from_lane(led[i], static_cast<int>(warp_lane() - behind[i]));
    const group_place whole = tile.places[first % grouping_tile];
    if (row >= keys.updates()) return;
    // Whole sectors now, so that the scattered stores of the last step find them in the cache.
    call.at<unsigned>(plan.order)[row] = 0;
    call.at<group_place>(plan.places)[row] = {whole.slot,
                                              whole.rank + first / grouping_tile + behind[i]};
  });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
