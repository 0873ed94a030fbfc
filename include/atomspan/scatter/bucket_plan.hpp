// How single elements are sorted into buckets, each small enough for a block's shared memory.
#pragma once

#include <atomspan/scatter/bucket_map.hpp>
#include <atomspan/scatter/sizes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr unsigned sorting_threads = 512;

/// The groups that a sorting thread can hold.
template <class Number>
inline constexpr int most_rounds = sizeof(Number) > 4 ? 4 : 8;

/// Before a kernel's table, for its sums and flags.
inline constexpr unsigned block_notes_bytes = 384;

/// What helpers leave for the owner of a bucket that has far more than its share.
struct heavy_bucket {
  unsigned first_helper;
  unsigned helpers;  // none if it is not heavy
  unsigned entries;  // which may be more than there was room for
};

struct bucket_plan {
  bucket_map map;
  index_t section_bins;
  index_t terms;
  index_t tiles;
  unsigned tile;  // terms, which are sorted together
  bool is_dense;  // whether a pass or two will give every place a slot
  bool has_values;
  bool has_high;  // whether a place needs more than 16 bits
  unsigned sorters;
  unsigned staged_bytes;  // of a tile in shared memory
  unsigned sorting_bytes;
  unsigned gathering_threads;
  unsigned table_bytes;
  unsigned helpers;
  index_t heavy_terms;  // a bucket with more gets helpers
  index_t helper_bytes;

  // Offsets in the scratch.
  index_t counts;
  index_t heavy;
  index_t zeroed_bytes;
  index_t starts;
  index_t low;
  index_t high;
  index_t values;
  index_t entries;
  index_t bytes;
};

/// With this many bits, the buckets' cursors take a sixteenth of the shared memory.
inline int most_bucket_bits(gpu_limits gpu) { return bits_for(gpu.shared_bytes) - 6; }

/// With sections of at most 2^section_bits elements, and 2^least_bits buckets or more.
template <class Tally>
bucket_plan plan_sections(scatter_sizes sizes, gpu_limits gpu, int section_bits, int least_bits) {
  using Number = typename Tally::number;
  bucket_plan plan{};
  plan.terms = sizes.terms();
  plan.section_bins =
      std::clamp<index_t>((index_t{1} << section_bits) / sizes.width(), 1, sizes.bins);
  const index_t elements = plan.section_bins * sizes.width();
  const index_t table_bytes = std::min<index_t>(gpu.shared_bytes - block_notes_bytes, 200 * 1024);
  const index_t slot_bytes = Tally::usual_words * index_t{sizeof(typename Tally::word)};

  // Enough buckets for a slot to each element, or else to each term in a hash table half full. More
  // if that would leave multiprocessors idle.
  const auto for_slots_of = [&](index_t bytes) {
    return bits_for(elements) - (bits_for(table_bytes / bytes + 1) - 1);
  };
  // While more cost little, they leave room for a wider window.
  const int dense = std::max(for_slots_of(slot_bytes),
                             Tally::is_exact ? std::min(for_slots_of(slot_bytes + 8), 9) : 0);
  const int hashed = bits_for(2 * plan.terms) - (bits_for(table_bytes / (slot_bytes + 4) + 1) - 1);
  const int busy = std::min(bits_for(gpu.multiprocessors + 1) - 1, bits_for(plan.terms) - 5);
  plan.map.bucket_bits =
      std::clamp(std::max({std::min(dense, hashed), busy, least_bits}), 0, most_bucket_bits(gpu));
  plan.map.stretch_bits = elements * index_t{sizeof(Number)} > (16 << 20) ? 5 : 3;
  plan.map.place_bits = std::max(bits_for(elements) - plan.map.bucket_bits, plan.map.stretch_bits);
  const index_t buckets = plan.map.buckets();

  // Two sorting blocks share a multiprocessor, so that one can load while the other sorts.
  plan.has_values = !sizes.has_one_value();
  plan.has_high = plan.map.place_bits > 16;
  const index_t value_bytes = plan.has_values ? index_t{sizeof(Number)} : 0;
  const index_t staged_bytes = std::max<index_t>((plan.has_high ? 4 : 2) + value_bytes, 4);
  const index_t fixed_bytes = block_notes_bytes + 4 * buckets + 16;
  const index_t room =
      std::max(gpu.shared_bytes / 2, std::min<index_t>(gpu.shared_bytes, 64 << 10));
  const index_t round = sorting_threads * group_size;
  // Every sorter gets about the same number of tiles, as long as they may be.
  const index_t longest =
      std::clamp<index_t>((room - fixed_bytes) / staged_bytes / round, 1, most_rounds<Number>);
  const index_t own_rounds = divided_up(plan.terms, 2 * gpu.multiprocessors * round);
  const index_t rounds = divided_up(own_rounds, divided_up(own_rounds, longest));
  plan.tile = static_cast<unsigned>(rounds * round);
  plan.tiles = divided_up(plan.terms, plan.tile);
  plan.sorters = static_cast<unsigned>(std::min(plan.tiles, 2 * gpu.multiprocessors));
  plan.staged_bytes = static_cast<unsigned>(plan.tile * staged_bytes);
  plan.sorting_bytes = static_cast<unsigned>(fixed_bytes + plan.staged_bytes);
  plan.gathering_threads = 1U << std::clamp(bits_for(plan.terms / buckets) + 1, 8, 10);
  // A table that needs no leave to be large is quicker to launch.
  constexpr index_t small_table = 47 * 1024;
  const bool is_small = 4 * plan.terms / buckets * (slot_bytes + 4) <= small_table;
  plan.table_bytes =
      static_cast<unsigned>(is_small ? std::min(small_table, table_bytes) : table_bytes);
  plan.is_dense = plan.map.places() * slot_bytes <= 2 * table_bytes;

  // Helpers cost as much as a block takes over this many more terms.
  constexpr index_t few = 1 << 16;
  plan.heavy_terms = plan.terms / std::min(buckets, gpu.multiprocessors) * 9 / 8 + few;
  plan.helpers = plan.terms > 2 * few ? static_cast<unsigned>(gpu.multiprocessors) : 0;
  plan.helper_bytes = std::min<index_t>(24 << 20, 16 * plan.terms) / gpu.multiprocessors / 16 * 16;

  scratch_layout layout;
  const index_t padded = plan.tiles * plan.tile;
  plan.counts = layout.take(8 * buckets);
  plan.heavy = layout.take(index_t{sizeof(heavy_bucket)} * buckets);
  plan.zeroed_bytes = layout.bytes();
  plan.starts = layout.take(2 * (buckets + 1) * plan.tiles);
  plan.low = layout.take(2 * padded);
  plan.high = layout.take(plan.has_high ? 2 * padded : 0);
  plan.values = layout.take(value_bytes * padded);
  plan.entries = layout.take(plan.helpers * plan.helper_bytes);
  plan.bytes = layout.bytes();
  return plan;
}

/// Keys have 32 bits, so a larger output is taken in sections. Smaller ones keep places to 16 bits,
/// where longer ones would take too much scratch.
template <class Tally>
bucket_plan plan_buckets(scatter_sizes sizes, gpu_limits gpu) {
  const bucket_plan plan = plan_sections<Tally>(sizes, gpu, 31, 0);
  if (!plan.has_high || sizes.allows(plan.bytes, sizeof(typename Tally::number))) return plan;
  const int bits = std::min(bits_for(sizes.elements()) - 16, most_bucket_bits(gpu));
  return plan_sections<Tally>(sizes, gpu, 16 + bits, bits);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
