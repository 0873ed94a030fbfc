// How wide rows are grouped by their bins, so that a thread can add up a group in its registers.
#pragma once

#include <atomspan/scatter/dealing_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Rows that some threads take together: a whole group, or a piece of a long one.
struct alignas(16) row_list {
  unsigned first;  // in the order
  unsigned count;
  index_t target;  // a bin; for a piece, the complement of the number of its long group
};

/// A long or medium group, until its lists are made.
struct large_group {
  unsigned first;
  unsigned count;
  unsigned rank;  // of its first list, in its class
  index_t bin;
};

/// Where an update stands in its group.
struct alignas(8) group_place {
  unsigned slot;
  unsigned rank;
};

/// The columns of a row that one thread adds up.
template <class Number>
inline constexpr int own_columns = sizeof(Number) > 4 ? 2 : 4;

inline constexpr unsigned summing_threads = 128;
/// The summing threads that one multiprocessor holds.
inline constexpr unsigned resident_summers = 512;

/// The most rows that a thread loads at a time.
inline constexpr unsigned largest_batch = 8;

/// Longer lists are taken early: those of medium groups, and the pieces of long ones.
inline constexpr unsigned longest_short_list = 2 * largest_batch;
inline constexpr unsigned longest_list = 32 * largest_batch;

inline constexpr unsigned list_classes = largest_batch + longest_list / largest_batch - 1;

/// Lists are sorted by this, since lanes whose lists end together also commit together. The longest
/// come first. Beyond one batch, only the number of batches matters.
ATOMSPAN_FUNCTION constexpr unsigned class_of(unsigned size) {
  return list_classes - (size <= largest_batch ? size : largest_batch + (size - 1) / largest_batch);
}

/// The rows or slots of one block, while rows are grouped.
inline constexpr unsigned grouping_tile = 1024;

struct group_plan {
  /// What the order holds for an update: the number of its row of values.
  template <class Keys>
  ATOMSPAN_FUNCTION unsigned values_of(const Keys& keys, unsigned update) const {
    return packs_values ? update : static_cast<unsigned>(keys.value_row(update));
  }

  dealing_plan dealing;
  index_t slots;  // for groups: one for each bin, or a power of two in a hash table
  bool is_hashed;
  unsigned longest;  // a longer group is cut in pieces of half as many rows
  index_t most_long;
  bool in_one_block;
  bool packs_values;    // into dense rows, in the order of the updates
  bool lists_by_slots;  // whether groups are found by looking at every slot, or at every row

  // A block that starts beside the last kernel's keeps their split of the cache and shared memory,
  // which slows a long gathering.
  bool gathers_at_once;
  unsigned row_threads;   // that share a row, in bands
  unsigned band_threads;  // a multiple of the lanes in a vector
  unsigned lists_at_once;
  unsigned blocks;

  // Offsets in the scratch.
  index_t holders;
  index_t sizes;
  index_t zeroed_bytes;
  index_t places;  // or the items that are dealt
  index_t order;
  index_t lists;
  index_t early_lists;
  index_t medium_groups;
  index_t long_groups;
  index_t slab;
  index_t packed;
  index_t bytes;
};

template <class Tally>
group_plan plan_groups(scatter_sizes sizes, gpu_limits gpu) {
  using Number = typename Tally::number;
  const index_t rows = sizes.updates;
  const index_t width = sizes.width();
  group_plan plan{};
  const index_t hashed_slots = index_t{1}
                               << bits_for(rows + std::clamp<index_t>(1 << 18, rows / 4, 4 * rows));
  plan.is_hashed =
      sizes.bins >
      std::min(std::max<index_t>(5 * rows, rows > grouping_tile ? 1 << 21 : 0), index_t{1} << 31);
  dealing_plan& dealing = plan.dealing;
  dealing = plan_dealing(sizes, gpu);
  const index_t buckets = dealing.deals ? dealing.map.buckets() : 0;
  plan.slots = plan.is_hashed ? hashed_slots : std::max(sizes.bins, buckets * dealing.map.places());

  // A thread's rows come one after another, so a long group would hold up the end. But its pieces
  // must meet in the slab, which is to take no more than half of what their rows do.
  constexpr index_t cell_bytes = Tally::most_planes * index_t{sizeof(typename Tally::wide_word)};
  static_assert(2 * divided_up(cell_bytes, sizeof(Number)) <= longest_list);
  const index_t longest = std::max(
      std::clamp<index_t>(std::max(sizes.terms() >> 19, rows * std::min<index_t>(width, 8) >> 17),
                          64, longest_list),
      2 * divided_up(cell_bytes, sizeof(Number)));
  plan.longest = static_cast<unsigned>(longest);
  plan.most_long = std::min(sizes.bins, rows / (longest + 1));
  const index_t slab_bytes = plan.most_long * width * cell_bytes;
  plan.in_one_block = rows <= grouping_tile && slab_bytes <= (256 << 10);
  plan.lists_by_slots = !plan.is_hashed && !plan.in_one_block && plan.slots <= rows / 4;

  plan.gathers_at_once = rows < 1 << 18;
  const index_t needed = divided_up(width, own_columns<Number>);
  const index_t bands = divided_up(needed, 32);
  plan.band_threads =
      static_cast<unsigned>(divided_up(divided_up(needed, bands), sizes.lanes) * sizes.lanes);
  plan.row_threads = static_cast<unsigned>(bands * plan.band_threads);
  const index_t most_lists = std::min(rows, sizes.bins);
  const index_t most_pieces =
      std::min(rows / (longest_short_list + 1), sizes.bins + rows / (longest / 2));
  // Several times the blocks that fit, so that those with long lists are not the last to end. But a
  // thread should have a few lists, to load one while it commits another.
  const index_t resident = divided_up(resident_summers * gpu.multiprocessors, plan.row_threads);
  const index_t at_once =
      std::min(std::clamp(most_lists / 4, 3 * resident, 8 * resident), most_lists + most_pieces);
  plan.lists_at_once = static_cast<unsigned>(at_once);
  plan.blocks = static_cast<unsigned>(divided_up(at_once * plan.row_threads, summing_threads));

  scratch_layout layout;
  plan.holders = layout.take(plan.is_hashed ? 4 * plan.slots : 0);
  plan.sizes = layout.take(4 * plan.slots);
  dealing.totals = layout.take(4 * buckets);
  dealing.tickets = layout.take(4 * buckets);
  plan.zeroed_bytes = layout.bytes();
  dealing.surveys = layout.take(dealing.tiles * index_t{sizeof(tile_survey)});
  dealing.starts = layout.take(dealing.deals ? 2 * (buckets + 1) * dealing.tiles : 0);
  plan.places =
      layout.take(dealing.deals ? 4 * (rows + group_size) : rows * index_t{sizeof(group_place)});
  plan.order = layout.take(4 * (rows + largest_batch));
  plan.lists = layout.take(most_lists * index_t{sizeof(row_list)});
  plan.early_lists = layout.take(most_pieces * index_t{sizeof(row_list)});
  plan.medium_groups = layout.take(std::min(rows / (longest_short_list + 1), sizes.bins) *
                                   index_t{sizeof(large_group)});
  plan.long_groups = layout.take(plan.most_long * index_t{sizeof(large_group)});
  plan.slab = layout.take(slab_bytes);
  plan.packs_values = sizes.has_outer_row && !sizes.is_scalar;
  plan.packed = layout.take(plan.packs_values ? rows * divided_up(width, group_size) * group_size *
                                                    index_t{sizeof(Number)}
                                              : 0);
  plan.bytes = layout.bytes();
  return plan;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
