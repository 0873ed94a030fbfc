// How many rows are grouped without counting each in global memory, which takes three random
// accesses. Rows in order are listed as they lie. Others are dealt out to buckets, tile by tile,
// and a block then groups each bucket in shared memory.
#pragma once

#include <atomspan/scatter/bucket_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The groups of rows that a thread of a tile can hold.
inline constexpr int tile_rounds = 4;
inline constexpr unsigned tile_round = sorting_threads * group_size;
inline constexpr unsigned largest_tile = tile_rounds * tile_round;

/// Of places in a bucket, and of buckets and tiles too: a block takes them in one round.
inline constexpr unsigned most_places = tile_round;
/// A thread has the marks of 32 items.
inline constexpr unsigned largest_capacity = 32 * sorting_threads;

/// Room for the notes of a block that lists groups.
inline constexpr unsigned listing_bytes = 336;

/// What the survey finds in a tile, of the rows that have a bin.
struct alignas(16) tile_survey {
  static constexpr unsigned unordered = ~0U;

  unsigned count;    // or `unordered`
  unsigned leading;  // those with the first bin
  unsigned first_bin;
  unsigned last_bin;
};

struct dealing_plan {
  /// An item has a row's place in its bucket, above the number of its values.
  ATOMSPAN_FUNCTION unsigned item_of(unsigned key, unsigned row) const {
    return (key & (map.places() - 1)) << row_bits | row;
  }
  ATOMSPAN_FUNCTION unsigned place_in(unsigned item) const { return item >> row_bits; }
  ATOMSPAN_FUNCTION unsigned row_in(unsigned item) const { return item & ((1U << row_bits) - 1); }

  // The shared memory of a tile's block, and of a bucket's.
  unsigned tile_bytes() const {
    return block_notes_bytes + listing_bytes + 4 * tile + std::max(2 * tile, 4 * map.buckets() + 4);
  }
  unsigned bucket_bytes() const {
    return block_notes_bytes + listing_bytes + largest_capacity / 4 + 4 * most_places +
           6 * capacity;
  }

  unsigned tile;
  unsigned tiles;  // none if there is no survey
  bool deals;      // if not, rows that are out of order are counted
  bucket_map map;
  int row_bits;
  unsigned capacity;  // the items that a block groups. A bucket with more is heavy
  unsigned sharers;   // the blocks that share the heavy buckets

  // Offsets in the scratch.
  index_t totals;   // of each bucket's items
  index_t tickets;  // the parts of a heavy bucket that have been counted
  index_t surveys;
  index_t starts;  // of each bucket in each tile
};

/// Few rows are counted as quickly. Bins must fit 32 bits, and to be dealt, a place beside a row.
inline dealing_plan plan_dealing(scatter_sizes sizes, gpu_limits gpu) {
  const index_t rows = sizes.updates;
  const index_t rounds = divided_up(rows, 2 * gpu.multiprocessors * tile_round);
  const index_t tile = std::min<index_t>(rounds * tile_round, largest_tile);
  if (rows < gpu.multiprocessors * tile_round || rows > tile * most_places || sizes.bins >> 31 != 0)
    return {};
  dealing_plan plan{};
  plan.tile = static_cast<unsigned>(tile);
  plan.tiles = static_cast<unsigned>(divided_up(rows, tile));
  plan.capacity = gpu.shared_bytes >= 128 << 10 ? largest_capacity : largest_capacity / 2;
  plan.sharers = static_cast<unsigned>(divided_up(gpu.multiprocessors, 3));
  plan.row_bits = bits_for(std::max(rows, sizes.value_rows));

  // A bucket is at most half full on average, so that few are heavy.
  constexpr int stretch_bits = 3;
  const int place_bits = std::min(32 - plan.row_bits, bits_for(most_places));
  const int bucket_bits =
      std::max({bits_for(2 * rows / plan.capacity), bits_for(gpu.multiprocessors),
                bits_for(sizes.bins) - place_bits});
  // Each bucket costs a block, and a start in every tile.
  plan.deals = place_bits >= stretch_bits && bucket_bits <= bits_for(most_places) &&
               sizes.bins <= 2 * rows && plan.bucket_bytes() <= gpu.shared_bytes;
  if (plan.deals)
    plan.map = {stretch_bits, bucket_bits,
                std::max(bits_for(sizes.bins) - bucket_bits, stretch_bits)};
  return plan.tile_bytes() <= gpu.shared_bytes ? plan : dealing_plan{};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
