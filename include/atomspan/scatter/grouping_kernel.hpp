// Lists the rows of each bin, and checks the indices on the way. No order is needed, among the
// groups or in one, so this takes three light steps where a sort would take several passes.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/group_plan.hpp>
#include <atomspan/scatter/notes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

enum class grouping_step {
  count,  ///< each update learns its group's leader, and its own rank there
  allot,  ///< each leader takes a stretch of the order, and lists it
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
  /// In place of a leader's start, it marks the number of its long group.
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
    for (index_t i = threadIdx.x; all && i < plan_.zeroed_bytes / 4; i += scatter_threads)
      call_.at<unsigned>(0)[i] = 0;
    if (all) __syncthreads();
    if (all || step == grouping_step::count) count();
    if (all) __syncthreads();
    if (all || step == grouping_step::allot) allot();
    if (all) __syncthreads();
    if (all || step == grouping_step::fill) fill();
  }

 private:
  ATOMSPAN_DEVICE index_t bin_at(unsigned row) const { return job_.bin_of(job_.indices[row]).at; }

  /// Finds the slot whose holder `matches`, or takes a free one. A slot has its holder plus one.
  template <thread_scope Scope, class Matches>
  ATOMSPAN_DEVICE static unsigned holder_of(unsigned* slots, unsigned slot, unsigned mask,
                                            unsigned own, const Matches& matches) {
    for (unsigned step = 1;; slot += step++) {
      const auto holder = make_relaxed_ref<Scope>(slots[slot & mask]);
      unsigned held = holder.load();
      if (held == 0 && holder.compare_exchange_strong(held, own + 1)) return own;
      if (matches(held - 1)) return held - 1;
    }
  }

  ATOMSPAN_DEVICE void count() const {
    tile_groups& tile = *notes::template rest<tile_groups>();
    const index_t bin = has_row_ ? detail::checked_bin(job_, call_, job_.indices[row_], row_, true)
                                 : no_bin<index_t>;
    tile.bins[threadIdx.x] = bin;
    tile.places[threadIdx.x].rank = 0;
    tile.firsts[threadIdx.x] = tile.firsts[scatter_threads + threadIdx.x] = 0;
    __syncthreads();

    const lib::uint64_t mixed = static_cast<lib::uint64_t>(bin) * 0x9e3779b97f4a7c15U;
    unsigned first = alone;
    unsigned rank = 0;
    if (bin != no_bin<index_t>) {
      first = holder_of<thread_scope::block>(
          tile.firsts, static_cast<unsigned>(mixed >> 53), tile.slots - 1, threadIdx.x,
          [&](unsigned other) ATOMSPAN_INLINED { return tile.bins[other] == bin; });
      rank = fetch_add<thread_scope::block>(tile.places[first].rank, 1U);
    }
    __syncthreads();

    if (first == threadIdx.x) {
      const int shift = platform::leading_zeros(static_cast<unsigned long long>(plan_.slots)) + 1;
      const unsigned leader = holder_of<device>(
          call_.at<unsigned>(plan_.leaders),
          static_cast<unsigned>(plan_.is_hashed ? mixed >> shift : to_word(bin)),
          plan_.is_hashed ? static_cast<unsigned>(plan_.slots - 1) : ~0U, row_,
          [&](unsigned other) ATOMSPAN_INLINED { return !plan_.is_hashed || bin_at(other) == bin; });
      tile.places[first] = {leader, fetch_add<device>(sizes_[leader], tile.places[first].rank)};
    }
    __syncthreads();
    if (!has_row_) return;
    places_[row_] = first == alone ? group_place{alone, 0}
                                   : group_place{tile.places[first].leader, tile.places[first].rank + rank};
  }

  /// Leaders come in the order of the input, so lists do too, and the frequent bins come early.
  ATOMSPAN_DEVICE void allot() const {
    const unsigned size = has_row_ ? sizes_[row_] : 0;
    const index_t bin = size == 0 ? 0 : bin_at(row_);
    const bool is_short = size != 0 && size <= plan_.longest;
    const running_sum rows = notes::get().sum(size);
    const running_sum lists = notes::get().sum(is_short ? 1 : 0);
    if (lists.total == 0 && rows.total == 0) return;
    if (threadIdx.x == 0)
      notes::get().own = fetch_add<device>(call_.notes->rows_and_lists, both(rows.total, lists.total));
    __syncthreads();
    const unsigned start = static_cast<unsigned>(notes::get().own) + rows.before;
    if (is_short) {
      const auto list = static_cast<unsigned>(notes::get().own >> 32) + lists.before;
      call_.at<row_list>(plan_.lists)[list] = {size == 1 ? row_ : start, size, bin};
      sizes_[row_] = size == 1 ? alone : start;
    } else if (size != 0) {
      const auto pieces = static_cast<unsigned>(divided_up(size, plan_.longest / 2));
      const auto taken = fetch_add<device>(call_.notes->long_groups_and_pieces, both(1, pieces));
      const auto number = static_cast<unsigned>(taken);
      call_.at<long_group>(plan_.long_groups)[number] = {start, size, static_cast<unsigned>(taken >> 32), bin};
      sizes_[row_] = is_long | number;
    }
  }

  ATOMSPAN_DEVICE static unsigned long long both(unsigned low, unsigned high) {
    return static_cast<unsigned long long>(high) << 32 | low;
  }

  ATOMSPAN_DEVICE void fill() const {
    clear_slab();
    if (!has_row_) return;
    const group_place place = places_[row_];
    unsigned start = place.leader == alone ? alone : sizes_[place.leader];
    if (start == alone) return;
    if (start >= is_long) {
      const unsigned number = start - is_long;
      const long_group whole = call_.at<long_group>(plan_.long_groups)[number];
      const unsigned piece = plan_.longest / 2;
      start = whole.first;
      if (place.rank % piece == 0) {
        const unsigned left = whole.count - place.rank;
        call_.at<row_list>(plan_.pieces)[whole.first_piece + place.rank / piece] = {
            left == 1 ? row_ : start + place.rank, left < piece ? left : piece, number};
      }
    }
    call_.at<unsigned>(plan_.order)[start + place.rank] = row_;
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
  unsigned* sizes_;  // of a leader's group, and later its start
  group_place* places_;
};

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 2)
    group_rows(Job job, group_plan plan, call_state call, grouping_step step) {
  row_grouper<Job>(job, plan, call).run(step);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
