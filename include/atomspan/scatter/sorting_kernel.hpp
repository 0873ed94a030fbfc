// Sorts each tile of terms by bucket, in one pass that also checks the indices and finds the range
// of the values. A term keeps only its place in the bucket, which is mostly 16 bits.
#pragma once

#include <atomspan/scatter/range_finder.hpp>
#include <atomspan/scatter/terms.hpp>
#include <atomspan/scatter/tile_sorting.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
class tile_sorter {
  using Number = typename Job::component;
  static constexpr bool is_exact = Job::tally::is_exact;
  static constexpr int rounds = most_rounds<Number>;
  static constexpr unsigned round = sorting_threads * group_size;
  using place_half = unsigned short;

  struct range_notes {
    extremes positions;
    unsigned has_specials;
  };
  using notes = block_notes<range_notes>;

 public:
  ATOMSPAN_DEVICE tile_sorter(const term_list<Job>& terms, const bucket_plan& plan,
                              const call_state& call)
      : terms_(terms),
        plan_(plan),
        call_(call),
        low_(notes::template rest<place_half>()),
        high_(low_ + plan.tile),
        values_(reinterpret_cast<Number*>(plan.has_high ? high_ + plan.tile : high_)),
        cursors_(notes::template rest<unsigned>() + plan.staged_bytes / 4) {}

  ATOMSPAN_DEVICE void run() const {
    if (threadIdx.x == 0) notes::get().own = {};
    for (index_t tile = blockIdx.x; tile < plan_.tiles; tile += gridDim.x) {
      const index_t first = tile * plan_.tile;
      const index_t left = plan_.terms - first;
      const unsigned count = left < plan_.tile ? static_cast<unsigned>(left) : plan_.tile;
      ATOMSPAN_NO_UNROLL
      for (unsigned i = threadIdx.x; i <= plan_.map.buckets(); i += sorting_threads)
        cursors_[i] = 0;
      const Number* const values = plan_.has_values ? find_values(first, count) : nullptr;
      group<unsigned> keys[rounds];
      read_keys(keys, first, count);
      __syncthreads();
      count_keys(keys);
      __syncthreads();
      start_buckets(notes::get(), cursors_, plan_.map.buckets(),
                    call_.at<place_half>(plan_.starts) + tile * (plan_.map.buckets() + 1),
                    call_.at<index_t>(plan_.counts));
      __syncthreads();
      place(keys, values);
      __syncthreads();
      copy_out(first);
      __syncthreads();
    }
    if constexpr (is_exact) report_range();
  }

 private:
  ATOMSPAN_DEVICE static unsigned own_group(int turn) {
    return static_cast<unsigned>(turn) * round + threadIdx.x * group_size;
  }
  ATOMSPAN_DEVICE bool has_round(int turn) const {
    return static_cast<unsigned>(turn) * round < plan_.tile;
  }
  ATOMSPAN_DEVICE unsigned& cursor_of(unsigned key) const {
    return cursors_[key >> plan_.map.place_bits];
  }

  /// This thread's keys in the tile, each as its bucket above its place.
  ATOMSPAN_DEVICE void read_keys(group<unsigned> (&keys)[rounds], index_t first,
                                 unsigned count) const {
    const auto key_of = [&](unsigned bin) ATOMSPAN_INLINED { return plan_.map.renumbered(bin); };
    const auto run = terms_.run_at(first, count);
    if (run.exists() && count == plan_.tile &&
        read_plain_keys<Job::drops>(keys, run, count, key_of, plan_.map.no_key())) [[likely]]
      return;

    // By way of shared memory, so that this loop need not be unrolled.
    auto* const staged = reinterpret_cast<group<unsigned>*>(low_);
    const term_place start = terms_.place_of(first);
    ATOMSPAN_NO_UNROLL
    for (unsigned at = own_group(0); at < plan_.tile; at += round) {
      group<unsigned> found = terms_.keys_at(call_, terms_.after(start, at));
      ATOMSPAN_UNROLL
      for (unsigned& key : found.item)
        key = key == no_bin<unsigned> ? plan_.map.no_key() : plan_.map.renumbered(key);
      staged[at / group_size] = found;
    }
    ATOMSPAN_UNROLL
    for (int turn = 0; turn < rounds; ++turn)
      keys[turn] = staged[own_group(has_round(turn) ? turn : 0) / group_size];
  }

  /// Where this thread's groups can be loaded whole. If need be, it copies them to where the
  /// sorted tile will go.
  ATOMSPAN_DEVICE const Number* find_values(index_t first, unsigned count) const {
    if constexpr (one_of<typename term_list<Job>::input, Number>) {
      if (terms_.has_plain_values() && count == plan_.tile) [[likely]]
        return terms_.plain_values(first);
    }
    Number* const copy = call_.at<Number>(plan_.values) + first;
    const term_place start = terms_.place_of(first);
    ATOMSPAN_NO_UNROLL
    for (unsigned at = own_group(0); at < plan_.tile; at += round) {
      *reinterpret_cast<group<Number>*>(copy + at) = terms_.values_at(
          first + at, terms_.after(start, at), lesser(static_cast<int>(count - at), group_size));
    }
    return copy;
  }

  ATOMSPAN_DEVICE void count_keys(const group<unsigned> (&keys)[rounds]) const {
    ATOMSPAN_UNROLL
    for (int turn = 0; turn < rounds; ++turn) {
      if (!has_round(turn)) continue;
      ATOMSPAN_UNROLL
      for (const unsigned key : keys[turn].item)
        store_with<thread_scope::block>(add_op{}, cursor_of(key), 1U);
    }
  }

  ATOMSPAN_DEVICE void place(const group<unsigned> (&keys)[rounds], const Number* values) const {
    constexpr int ahead = 2;
    group<Number> loaded[rounds] = {};
    ATOMSPAN_UNROLL
    for (int turn = -ahead; turn < rounds; ++turn) {
      if (turn + ahead < rounds && plan_.has_values && has_round(turn + ahead))
        loaded[turn + ahead] = detail::load_whole_group(values + own_group(turn + ahead));
      if (turn >= 0 && has_round(turn)) place_group(keys[turn], loaded[turn]);
    }
  }

  ATOMSPAN_DEVICE void place_group(const group<unsigned>& keys, const group<Number>& values) const {
    const group<unsigned> at = take_turns(cursors_, keys, plan_.map.place_bits);
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      low_[at.item[i]] = static_cast<place_half>(keys.item[i]);
      if (plan_.has_high) high_[at.item[i]] = static_cast<place_half>(keys.item[i] >> 16);
      if (plan_.has_values) values_[at.item[i]] = values.item[i];
    }
  }

  /// Copies a tile out of shared memory, and calls visit(item) for each item.
  template <class T, class Visit>
  ATOMSPAN_DEVICE void copy(const T* from, T* to, const Visit& visit) const {
    constexpr unsigned count = 16 / sizeof(T);
    struct alignas(16) chunk {
      T item[count];
    };
    ATOMSPAN_NO_UNROLL
    for (unsigned i = threadIdx.x; i < plan_.tile / count; i += sorting_threads) {
      const auto bits = reinterpret_cast<const group<unsigned>*>(from)[i];
      reinterpret_cast<group<unsigned>*>(to)[i] = bits;
      const auto copied = detail::bit_cast<chunk>(bits);
      ATOMSPAN_UNROLL
      for (const T item : copied.item) visit(item);
    }
  }

  ATOMSPAN_DEVICE void copy_out(index_t first) const {
    const auto ignore = [](auto /*item*/) ATOMSPAN_INLINED {};
    copy(low_, call_.at<place_half>(plan_.low) + first, ignore);
    if (plan_.has_high) copy(high_, call_.at<place_half>(plan_.high) + first, ignore);
    Number* const values = call_.at<Number>(plan_.values) + first;
    if constexpr (is_exact) {
      range_finder<Number> range;
      if (plan_.has_values) {
        copy(values_, values, [&](Number value) ATOMSPAN_INLINED { range.include(value); });
      } else {
        range.include(terms_.one_value());
      }
      range.report(notes::get().own.positions, notes::get().own.has_specials);
    } else if (plan_.has_values) {
      copy(values_, values, ignore);
    }
  }

  ATOMSPAN_DEVICE void report_range() const {
    const range_notes& own = notes::get().own;
    if (threadIdx.x != 0) return;
    constexpr thread_scope device = thread_scope::device;
    if (own.has_specials != 0) store_word<device>(call_.notes->has_specials, 1);
    if (!own.positions.empty())
      call_.notes->positions.include<device>(own.positions.least(), own.positions.greatest());
  }

  const term_list<Job>& terms_;
  const bucket_plan& plan_;
  const call_state& call_;
  place_half* low_;
  place_half* high_;
  Number* values_;
  unsigned* cursors_;
};

template <class Job>
static __global__ void __launch_bounds__(sorting_threads, 2)
    sort_tiles(term_list<Job> terms, bucket_plan plan, call_state call) {
  platform::follow_last_kernel();
  if (Job::tally::gathers || call.notes->prefers_buckets != 0)
    tile_sorter<Job>(terms, plan, call).run();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
