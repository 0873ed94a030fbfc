// The second step of grouping: each group takes a stretch of the order, and is listed.
#pragma once

#include <atomspan/scatter/group_counting.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A tile's lists are sorted by length, since lanes whose lists end together also commit together.
struct tile_lists {
  static constexpr unsigned classes = 64;

  /// The longest come first. Beyond one batch, only the number of batches matters.
  ATOMSPAN_DEVICE static unsigned class_of(unsigned size) {
    const unsigned grade =
        size <= largest_batch ? size : largest_batch + (size - 1) / largest_batch;
    return grade < classes ? classes - grade : 0;
  }

  unsigned counts[classes];  // and later the starts
  unsigned long_groups;      // these two likewise
  unsigned pieces;
  unsigned first_row;
  unsigned first_medium;  // among the pieces
  unsigned first_short;   // among the lists, less the medium ones
};

ATOMSPAN_DEVICE unsigned long long both_halves(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

/// An item is a slot, or where those are many a row, of which the first of each group acts.
template <class Keys>
ATOMSPAN_DEVICE void list_groups(const Keys& keys, const group_plan& plan, const call_state& call) {
  constexpr thread_scope block = thread_scope::block;
  constexpr thread_scope device = thread_scope::device;
  using notes = block_notes<unsigned>;
  tile_lists& tile = *notes::rest<tile_lists>();
  auto* const sizes = call.at<unsigned>(plan.sizes);
  if (threadIdx.x < tile.classes) tile.counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) tile.long_groups = tile.pieces = 0;
  __syncthreads();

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
  unsigned ranks[group_size] = {};  // in its class, or among the long groups
  unsigned pieces[group_size] = {};
  unsigned rows = 0;
  for_own_items(items, [&](int i, unsigned /*item*/) ATOMSPAN_INLINED {
    rows += counts[i];
    if (counts[i] > plan.longest) {
      ranks[i] = fetch_add<block>(tile.long_groups, 1U);
      pieces[i] = fetch_add<block>(tile.pieces, (counts[i] - 1) / (plan.longest / 2) + 1);
    } else if (counts[i] != 0) {
      ranks[i] = fetch_add<block>(tile.counts[tile.class_of(counts[i])], 1U);
    }
  });
  const running_sum own_rows = notes::get().sum(rows);
  if (own_rows.total == 0) return;
  const running_sum lists =
      notes::get().sum(threadIdx.x < tile.classes ? tile.counts[threadIdx.x] : 0);
  if (threadIdx.x < tile.classes) tile.counts[threadIdx.x] = lists.before;
  if (threadIdx.x == tile.class_of(longest_short_list)) {
    const unsigned medium = lists.before;
    const auto taken = fetch_add<device>(call.notes->rows_and_lists,
                                         both_halves(own_rows.total, lists.total - medium));
    const auto wanted = both_halves(tile.long_groups, tile.pieces + medium);
    const auto early =
        wanted == 0 ? 0 : fetch_add<device>(call.notes->long_groups_and_pieces, wanted);
    tile.first_row = static_cast<unsigned>(taken);
    tile.first_short = static_cast<unsigned>(taken >> 32) - medium;
    tile.long_groups = static_cast<unsigned>(early);
    tile.first_medium = static_cast<unsigned>(early >> 32);
    tile.pieces = tile.first_medium + medium;
  }
  __syncthreads();

  unsigned start = tile.first_row + own_rows.before;
  for_own_items(items, [&](int i, unsigned item) ATOMSPAN_INLINED {
    if (counts[i] == 0) return;
    const index_t bin = plan.is_hashed ? keys.bin_at(item) : slots[i];
    if (counts[i] > plan.longest) {
      call.at<long_group>(plan.long_groups)[tile.long_groups + ranks[i]] = {
          start, counts[i], tile.pieces + pieces[i], bin};
    } else {
      const bool is_short = counts[i] <= longest_short_list;
      const unsigned number = (is_short ? tile.first_short : tile.first_medium) +
                              tile.counts[tile.class_of(counts[i])] + ranks[i];
      call.at<row_list>(is_short ? plan.lists : plan.pieces)[number] = {start, counts[i], bin};
    }
    sizes[slots[i]] = start;
    start += counts[i];
  });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
