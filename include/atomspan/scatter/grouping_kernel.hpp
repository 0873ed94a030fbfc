// Lists the rows of each bin, and checks the indices on the way. No order is needed, among the
// groups or in one, so this takes three light steps where a sort would take several passes.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/group_plan.hpp>
#include <atomspan/scatter/notes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

enum class grouping_step {
  count,  ///< each update learns its group's slot, and its own rank there
  allot,  ///< the first of each group takes a stretch of the order, and lists it
  fill,   ///< each update goes to its place in the order
  all,    ///< in a grid of one block, which clears the scratch too
};

/// A tile's updates meet here first, so that a hot bin takes one global update from each tile.
struct tile_groups {
  static constexpr unsigned slots = 2 * scatter_threads;

  index_t bins[scatter_threads];
  group_place places[scatter_threads];
  unsigned firsts[slots];
};

template <class Job>
class row_grouper {
  using Tally = typename Job::tally;
  using notes = block_notes<unsigned long long>;
  static constexpr thread_scope device = thread_scope::device;
  /// In place of a group's start, it marks the number of its long group.
  static constexpr unsigned is_long = 1U << 31;
  static constexpr unsigned alone = ~0U;

 public:
  ATOMSPAN_DEVICE row_grouper(const Job& job, const group_plan& plan, const call_state& call)
      : job_(job),
        plan_(plan),
        call_(call),
        row_(blockIdx.x * scatter_threads + threadIdx.x),
        has_row_(row_ < job.updates()),
        sizes_(call.at<unsigned>(plan.sizes)),
        places_(call.at<group_place>(plan.places)) {}

  ATOMSPAN_DEVICE void run(grouping_step step) const {
    const bool all = step == grouping_step::all;
    if (all) clear_in_block(call_, plan_.zeroed_bytes);
    if (all) __syncthreads();
    if (all || step == grouping_step::count) count();
    if (all) __syncthreads();
    if (all || step == grouping_step::allot) allot();
    if (all) __syncthreads();
    if (all || step == grouping_step::fill) fill();
  }

 private:
  ATOMSPAN_DEVICE unsigned value_row() const { return static_cast<unsigned>(job_.value_row(row_)); }

  struct held_slot {
    unsigned slot;
    unsigned holder;
  };

  /// Finds the slot whose holder `matches`, or takes a free one. A slot has its holder plus one.
  template <thread_scope Scope, class Matches>
  ATOMSPAN_DEVICE static held_slot find(unsigned* slots, unsigned slot, unsigned mask, unsigned own,
                                        const Matches& matches) {
    for (unsigned step = 1;; slot = (slot + step++) & mask) {
      unsigned held = 0;
      if (make_relaxed_ref<Scope>(slots[slot]).compare_exchange_strong(held, own + 1))
        return {slot, own};
      if (matches(held - 1)) return {slot, held - 1};
    }
  }

  ATOMSPAN_DEVICE void count() const {
    tile_groups& tile = *notes::template rest<tile_groups>();
    const index_t bin =
        has_row_ ? detail::checked_bin(job_, call_, job_.index(row_), row_, true) : no_bin<index_t>;
    tile.bins[threadIdx.x] = bin;
    tile.places[threadIdx.x].rank = 0;
    tile.firsts[threadIdx.x] = tile.firsts[scatter_threads + threadIdx.x] = 0;
    __syncthreads();

    const lib::uint64_t mixed = static_cast<lib::uint64_t>(bin) * 0x9e3779b97f4a7c15U;
    unsigned first = alone;
    unsigned rank = 0;
    if (bin != no_bin<index_t>) {
      first = find<thread_scope::block>(
                  tile.firsts, static_cast<unsigned>(mixed >> 53), tile.slots - 1, threadIdx.x,
                  [&](unsigned other) ATOMSPAN_INLINED { return tile.bins[other] == bin; })
                  .holder;
    }
    meet_warp();
    if (first != alone) rank = fetch_add<thread_scope::block>(tile.places[first].rank, 1U);
    __syncthreads();

    auto slot = static_cast<unsigned>(bin);
    if (first == threadIdx.x && plan_.is_hashed) {
      const int shift = platform::leading_zeros(to_word(plan_.slots));
      slot = find<device>(
                 call_.at<unsigned>(plan_.holders), static_cast<unsigned>(mixed >> 1 >> shift),
                 static_cast<unsigned>(plan_.slots - 1), row_,
                 [&](unsigned other) ATOMSPAN_INLINED { return job_.bin_at(other) == bin; })
                 .slot;
    }
    meet_warp();
    if (first == threadIdx.x)
      tile.places[first] = {slot, fetch_add<device>(sizes_[slot], tile.places[first].rank)};
    __syncthreads();
    if (!has_row_) return;
    // Whole sectors now, so that the scattered stores of `fill` find them in the cache.
    call_.at<unsigned>(plan_.order)[row_] = 0;
    places_[row_] = first == alone
                        ? group_place{alone, alone}
                        : group_place{tile.places[first].slot, tile.places[first].rank + rank};
  }

  /// Lists come roughly in the order of the input, so those of frequent bins come early.
  ATOMSPAN_DEVICE void allot() const {
    const group_place place = has_row_ ? places_[row_] : group_place{alone, alone};
    const unsigned size = place.rank == 0 ? sizes_[place.slot] : 0;
    const index_t bin = place.rank == 0 && plan_.is_hashed ? job_.bin_at(row_) : place.slot;
    const bool is_short = size != 0 && size <= plan_.longest;
    // One sum counts the lists, above their rows.
    constexpr unsigned one_list = 1U << 21;
    const running_sum sum = notes::get().sum(is_short ? one_list + size : 0);
    if (threadIdx.x == 0 && sum.total != 0)
      notes::get().own = fetch_add<device>(call_.notes->rows_and_lists,
                                           both(sum.total % one_list, sum.total / one_list));
    __syncthreads();
    if (is_short) {
      const unsigned start = static_cast<unsigned>(notes::get().own) + sum.before % one_list;
      const auto list = static_cast<unsigned>(notes::get().own >> 32) + sum.before / one_list;
      call_.at<row_list>(plan_.lists)[list] = {size == 1 ? value_row() : start, size, bin};
      sizes_[place.slot] = size == 1 ? alone : start;
    } else if (size != 0) {
      const auto start =
          static_cast<unsigned>(fetch_add<device>(call_.notes->rows_and_lists, both(size, 0)));
      const unsigned pieces = (size - 1) / (plan_.longest / 2) + 1;
      const auto taken = fetch_add<device>(call_.notes->long_groups_and_pieces, both(1, pieces));
      const auto number = static_cast<unsigned>(taken);
      call_.at<long_group>(plan_.long_groups)[number] = {start, size,
                                                         static_cast<unsigned>(taken >> 32), bin};
      sizes_[place.slot] = is_long | number;
    }
  }

  ATOMSPAN_DEVICE static unsigned long long both(unsigned low, unsigned high) {
    return static_cast<unsigned long long>(high) << 32 | low;
  }

  ATOMSPAN_DEVICE void fill() const {
    clear_slab();
    using Number = typename Job::component;
    if (row_ < sizeof call_.notes->scalar / sizeof(Number))
      reinterpret_cast<Number*>(call_.notes->scalar)[row_] = job_.scalar_component(row_);
    if (!has_row_) return;
    const group_place place = places_[row_];
    unsigned start = place.rank == alone ? alone : sizes_[place.slot];
    if (start == alone) return;
    if (start >= is_long) {
      const unsigned number = start - is_long;
      const long_group whole = call_.at<long_group>(plan_.long_groups)[number];
      const unsigned piece = plan_.longest / 2;
      start = whole.first;
      if (place.rank % piece == 0) {
        const unsigned left = whole.count - place.rank;
        call_.at<row_list>(plan_.pieces)[whole.first_piece + place.rank / piece] = {
            left == 1 ? value_row() : start + place.rank, left < piece ? left : piece,
            ~index_t{number}};
      }
    }
    call_.at<unsigned>(plan_.order)[start + place.rank] = value_row();
  }

  /// Just the rows that the long groups will use.
  ATOMSPAN_DEVICE void clear_slab() const {
    const index_t used = static_cast<unsigned>(call_.notes->long_groups_and_pieces) * job_.width();
    auto* const words = call_.at<typename Tally::wide_word>(plan_.slab);
    for (index_t cell = row_; cell < used; cell += index_t{gridDim.x} * scatter_threads) {
      for (int plane = 0; plane < Tally::most_planes; ++plane)
        words[plane * plan_.most_long * job_.width() + cell] = Tally::blank();
    }
  }

  const Job& job_;
  const group_plan& plan_;
  const call_state& call_;
  unsigned row_;
  bool has_row_;
  unsigned* sizes_;  // of each slot's group, and later its start
  group_place* places_;
};

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, ATOMSPAN_UNOPTIMISED ? 1 : 2)
    group_rows(Job job, group_plan plan, call_state call, grouping_step step) {
  row_grouper<Job>(job, plan, call).run(step);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
