// The second step of grouping: each group takes a stretch of the order, and is listed.
#pragma once

#include <atomspan/scatter/group_counting.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct tile_lists {
  unsigned counts[list_classes];  // and later the starts
  unsigned ranks[list_classes];   // of the block's first in each early class
  unsigned long_groups;           // a count, and later the number of the first
  unsigned pieces;                // a count, and later the rank of the first
  unsigned first_row;
  unsigned first_medium;
  unsigned first_short;  // among the lists, less the medium ones
};

ATOMSPAN_DEVICE unsigned long long both_halves(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

inline constexpr unsigned any_row = ~0U;

/// Lists this thread's groups, of which some may be empty. The block's follow each other in the
/// order, from `given_row` or from `any_row`. It calls take(i, that row, the start from there) for
/// each, and returns that row. Every thread must call it.
template <class Notes, class BinOf, class Take>
ATOMSPAN_DEVICE unsigned allot_groups(const group_plan& plan, const call_state& call, Notes& notes,
                                      const unsigned (&counts)[group_size], unsigned given_row,
                                      const BinOf& bin_of, const Take& take) {
  constexpr thread_scope block = thread_scope::block;
  constexpr thread_scope device = thread_scope::device;
  static_assert(sizeof(tile_lists) <= listing_bytes);
  tile_lists& tile = *Notes::template rest<tile_lists>();
  if (threadIdx.x < list_classes) tile.counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) tile.long_groups = tile.pieces = 0;
  __syncthreads();

  unsigned ranks[group_size] = {};  // in its class, or among the long groups
  unsigned pieces[group_size] = {};
  unsigned rows = 0;
  ATOMSPAN_UNROLL
  for (unsigned i = 0; i < group_size; ++i) {
    rows += counts[i];
    if (counts[i] > plan.longest) {
      ranks[i] = fetch_add<block>(tile.long_groups, 1U);
      pieces[i] = fetch_add<block>(tile.pieces, (counts[i] - 1) / (plan.longest / 2) + 1);
    } else if (counts[i] != 0) {
      ranks[i] = fetch_add<block>(tile.counts[class_of(counts[i])], 1U);
    }
  }
  const running_sum own_rows = notes.sum(rows);
  if (own_rows.total == 0) return 0;
  const unsigned in_class = threadIdx.x < list_classes ? tile.counts[threadIdx.x] : 0;
  const running_sum lists = notes.sum(in_class);
  if (threadIdx.x < list_classes) tile.counts[threadIdx.x] = lists.before;
  constexpr unsigned first_short_class = class_of(longest_short_list);
  // Another warp does this, so that both wait at once.
  const unsigned early_class = blockDim.x - 1 - threadIdx.x;
  __syncthreads();
  if (early_class < first_short_class) {
    const bool has_pieces = early_class == class_of(plan.longest / 2);
    const unsigned medium = tile.counts[early_class + 1] - tile.counts[early_class];
    const unsigned wanted = medium + (has_pieces ? tile.pieces : 0);
    if (wanted != 0)
      tile.ranks[early_class] = fetch_add<device>(call.notes->class_sizes[early_class], wanted);
    if (has_pieces) tile.pieces = tile.ranks[early_class] + medium;
  } else if (threadIdx.x == first_short_class) {
    const unsigned medium = lists.before;
    const auto taken = fetch_add<device>(call.notes->rows_and_lists,
                                         both_halves(own_rows.total, lists.total - medium));
    const auto wanted = both_halves(tile.long_groups, medium);
    const auto large =
        wanted == 0 ? 0 : fetch_add<device>(call.notes->long_and_medium_groups, wanted);
    tile.first_row = given_row == any_row ? static_cast<unsigned>(taken) : given_row;
    tile.first_short = static_cast<unsigned>(taken >> 32) - medium;
    tile.long_groups = static_cast<unsigned>(large);
    tile.first_medium = static_cast<unsigned>(large >> 32);
  }
  __syncthreads();

  unsigned start = tile.first_row + own_rows.before;
  ATOMSPAN_UNROLL
  for (unsigned i = 0; i < group_size; ++i) {
    if (counts[i] == 0) continue;
    const index_t bin = bin_of(i);
    if (counts[i] > plan.longest) {
      call.at<large_group>(plan.long_groups)[tile.long_groups + ranks[i]] = {
          start, counts[i], tile.pieces + pieces[i], bin};
    } else {
      const unsigned kind = class_of(counts[i]);
      const unsigned number = tile.counts[kind] + ranks[i];
      if (kind < first_short_class) {
        call.at<large_group>(plan.medium_groups)[tile.first_medium + number] = {
            start, counts[i], tile.ranks[kind] + ranks[i], bin};
      } else {
        call.at<row_list>(plan.lists)[tile.first_short + number] = {start, counts[i], bin};
      }
    }
    take(i, tile.first_row, start - tile.first_row);
    start += counts[i];
  }
  return tile.first_row;
}

/// An item is a slot, or where those are many a row, of which the first of each group acts.
template <class Keys>
ATOMSPAN_DEVICE void list_groups(const Keys& keys, const group_plan& plan, const call_state& call) {
  auto* const sizes = call.at<unsigned>(plan.sizes);
  const index_t items = plan.lists_by_slots ? plan.slots : keys.updates();
  unsigned slots[group_size] = {};
  unsigned counts[group_size] = {};
  for_own_items(items, [&](int i, unsigned item) ATOMSPAN_INLINED {
    const group_place place =
        plan.lists_by_slots ? group_place{item, 0} : call.at<group_place>(plan.places)[item];
    slots[i] = place.rank == 0 ? place.slot : no_slot;
  });
  for_own_items(items, [&](int i, unsigned /*item*/) ATOMSPAN_INLINED {
    counts[i] = slots[i] == no_slot ? 0 : sizes[slots[i]];
  });
  allot_groups(
      plan, call, block_notes<unsigned>::get(), counts, any_row,
      [&](unsigned i) ATOMSPAN_INLINED {
        return plan.is_hashed ? keys.bin_at(own_item(static_cast<int>(i))) : slots[i];
      },
      [&](unsigned i, unsigned first_row, unsigned start)
          ATOMSPAN_INLINED { sizes[slots[i]] = first_row + start; });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
