// Rows whose bins never fall are grouped already: each run is a group. Rows without a bin, such as
// padding, may lie anywhere among them.
#pragma once

#include <atomspan/scatter/group_listing.hpp>
#include <atomspan/scatter/tile_bins.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A glance at a tile, which spares the survey most that are out of order. All warps agree.
template <class Keys>
ATOMSPAN_DEVICE bool may_be_ordered(const Keys& keys, unsigned tile) {
  const index_t spread = blockIdx.x * tile + warp_lane() * (tile / platform::warp_lanes());
  const index_t row = spread < keys.updates() ? spread : keys.updates() - 1;
  const axis_position found = keys.bin_of(keys.index(row), row);
  const auto bin = static_cast<unsigned>(found.at);
  const unsigned before = platform::from_lane_below(found.valid ? bin : 0, 1);
  return platform::lanes_where(found.valid && bin < before) == 0;
}

/// What the other tiles' surveys mean for this one.
struct tile_context {
  unsigned is_unordered;
  unsigned rows_before;
  unsigned is_continued;  // whether its first run began before
  unsigned rows_after;    // of its last run
};

/// Every thread must call it.
ATOMSPAN_DEVICE tile_context context_of_tile(const dealing_plan& plan, const call_state& call) {
  constexpr thread_scope block = thread_scope::block;
  tile_context& found = block_notes<tile_context>::get().own;
  const auto* const surveys = call.at<const tile_survey>(plan.surveys);
  const tile_survey own = surveys[blockIdx.x];
  if (own.count == own.unordered) return {1, 0, 0, 0};
  if (threadIdx.x == 0) found = {};
  __syncthreads();
  unsigned rows_before = 0;
  ATOMSPAN_NO_UNROLL
  for (unsigned tile = threadIdx.x; tile < plan.tiles; tile += sorting_threads) {
    const tile_survey other = surveys[tile];
    if (other.count == 0) continue;
    unsigned next = tile + 1;
    while (next < plan.tiles && surveys[next].count == 0) ++next;
    if (other.count == other.unordered ||
        (next < plan.tiles && surveys[next].first_bin < other.last_bin))
      store_word<block>(found.is_unordered, 1);
    if (tile < blockIdx.x) {
      rows_before += other.count;
      if (other.last_bin == own.first_bin) store_word<block>(found.is_continued, 1);
    } else if (tile > blockIdx.x && other.first_bin == own.last_bin) {
      store_with<block>(add_op{}, found.rows_after, other.leading);
    }
  }
  if (rows_before != 0) store_with<block>(add_op{}, found.rows_before, rows_before);
  __syncthreads();
  return found;
}

/// The rows of a tile that have a bin, side by side in shared memory. Every thread must make every
/// call.
class tile_runs {
  using notes = block_notes<tile_context>;

 public:
  ATOMSPAN_DEVICE explicit tile_runs(tile_bins& tile)
      : first_(tile.first()),
        bins_(tile.room()),
        rows_(reinterpret_cast<unsigned short*>(bins_ + tile.size())) {
    // Two rounds share each sum.
    unsigned counts[tile_rounds / 2] = {};
    tile.for_rounds([&](unsigned turn, unsigned /*own*/, const group<unsigned>& bins)
                        ATOMSPAN_INLINED {
                          ATOMSPAN_UNROLL
                          for (const unsigned bin : bins.item)
                            counts[turn / 2] += bin != no_bin<unsigned> ? 1U << turn % 2 * 16 : 0;
                        });
    const running_sum sums[] = {notes::get().sum(counts[0]), notes::get().sum(counts[1])};
    tile.for_rounds([&](unsigned turn, unsigned own, const group<unsigned>& bins) ATOMSPAN_INLINED {
      const unsigned shift = turn % 2 * 16;
      const unsigned at = count_ + (sums[turn / 2].before >> shift & 0xffffU);
      count_ += sums[turn / 2].total >> shift & 0xffffU;
      put(bins, own, at);
    });
    __syncthreads();
  }

  ATOMSPAN_DEVICE void survey(tile_survey& made) const {
    unsigned falls = 0;
    unsigned leading = 0;
    for (unsigned own = threadIdx.x * group_size; own < count_; own += tile_round) {
      const group<unsigned> bins = load_whole_group(bins_ + own);
      unsigned before = bins_[own == 0 ? 0 : own - 1];
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < group_size; ++i) {
        falls |= own + i < count_ && bins.item[i] < before ? 1U : 0U;
        leading += own + i < count_ && bins.item[i] == bins_[0] ? 1U : 0U;
        before = bins.item[i];
      }
    }
    const unsigned total = notes::get().sum(falls << 16 | leading).total;
    if (threadIdx.x != 0) return;
    made = {};
    if (count_ != 0)
      made = {total >> 16 == 0 ? count_ : made.unordered, total, bins_[0], bins_[count_ - 1]};
  }

  template <class Keys>
  ATOMSPAN_DEVICE void list(const Keys& keys, const group_plan& plan, const call_state& call,
                            tile_context context) const {
    unsigned* const order = call.at<unsigned>(plan.order) + context.rows_before;
    if (keys.has_values_in_order()) {
      for (unsigned i = threadIdx.x; i < count_; i += sorting_threads) order[i] = first_ + rows_[i];
    } else {
      ATOMSPAN_NO_UNROLL
      for (unsigned i = threadIdx.x; i < count_; i += sorting_threads)
        order[i] = plan.values_of(keys, first_ + rows_[i]);
    }

    const unsigned runs = find_runs(context.is_continued != 0);
    const unsigned short* const starts = rows_;
    ATOMSPAN_NO_UNROLL
    for (unsigned done = 0; done < runs; done += tile_round) {
      const unsigned own = done + threadIdx.x * group_size;
      unsigned counts[group_size] = {};
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < group_size; ++i) {
        if (own + i < runs)
          counts[i] = (own + i + 1 < runs ? starts[own + i + 1] : count_ + context.rows_after) -
                      starts[own + i];
      }
      allot_groups(
          plan, call, notes::get(), counts, context.rows_before + starts[done],
          [&](unsigned i) ATOMSPAN_INLINED { return bins_[starts[own + i]]; },
          [](unsigned /*i*/, unsigned /*first_row*/, unsigned /*start*/) ATOMSPAN_INLINED {});
      __syncthreads();
    }
  }

 private:
  /// Those of a group's rows that have a bin, from `at` on.
  ATOMSPAN_DEVICE void put(const group<unsigned>& bins, unsigned row, unsigned at) const {
    group<unsigned short> rows;
    bool is_whole = at % group_size == 0;
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < group_size; ++i) {
      rows.item[i] = static_cast<unsigned short>(row + i);
      is_whole &= bins.item[i] != no_bin<unsigned>;
    }
    if (is_whole) {
      *reinterpret_cast<group<unsigned>*>(bins_ + at) = bins;
      *reinterpret_cast<group<unsigned short>*>(rows_ + at) = rows;
      return;
    }
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < group_size; ++i) {
      if (bins.item[i] == no_bin<unsigned>) continue;
      bins_[at] = bins.item[i];
      rows_[at++] = rows.item[i];
    }
  }

  /// Puts the start of each run that begins here in place of the rows, and returns their number.
  ATOMSPAN_DEVICE unsigned find_runs(bool is_continued) const {
    // An odd number for each thread keeps the lanes in different banks.
    constexpr unsigned each = largest_tile / sorting_threads + 1;
    const unsigned first = threadIdx.x * each;
    unsigned begins = first == 0 && count_ != 0 && !is_continued ? 1U : 0U;
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < each; ++i) {
      if (first + i != 0 && first + i < count_ && bins_[first + i] != bins_[first + i - 1])
        begins |= 1U << i;
    }
    const running_sum sum = notes::get().sum(static_cast<unsigned>(__popcll(begins)));
    ATOMSPAN_NO_UNROLL
    for (unsigned at = sum.before; begins != 0; begins &= begins - 1)
      rows_[at++] = static_cast<unsigned short>(
          first + static_cast<unsigned>(__popcll((begins - 1) & ~begins)));
    __syncthreads();
    return sum.total;
  }

  unsigned first_;
  unsigned* bins_;
  unsigned short* rows_;  // in the tile
  unsigned count_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
