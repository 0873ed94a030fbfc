// The bins of a block's tile of rows, in its threads' registers.
#pragma once

#include <atomspan/scatter/checked_bins.hpp>
#include <atomspan/scatter/dealing_plan.hpp>
#include <atomspan/scatter/tile_sorting.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

class tile_bins {
 public:
  /// A bad index is logged or noted, if it `reports`. Every thread must construct it.
  template <class Keys>
  ATOMSPAN_DEVICE tile_bins(const Keys& keys, const call_state& call, unsigned size, bool reports)
      : size_(size) {
    const auto same = [](unsigned bin) ATOMSPAN_INLINED { return bin; };
    if (first() + size <= keys.updates()) {
      const auto run = detail::plain_run_of(keys, first(), size);
      if (run.exists() && read_plain_keys<Keys::drops>(bins_, run, size, same, no_bin<unsigned>))
          [[likely]]
        return;
    }
    // By way of shared memory, so that this loop need not be unrolled.
    auto* const staged = reinterpret_cast<group<unsigned>*>(room());
    ATOMSPAN_NO_UNROLL
    for (unsigned own = threadIdx.x * group_size; own < size; own += tile_round)
      staged[own / group_size] = any_bins(keys, call, first() + own, reports);
    for_rounds([&](unsigned /*turn*/, unsigned own, group<unsigned>& bins)
                   ATOMSPAN_INLINED { bins = staged[own / group_size]; });
  }

  ATOMSPAN_DEVICE unsigned size() const { return size_; }
  ATOMSPAN_DEVICE unsigned first() const { return blockIdx.x * size_; }

  /// A word of shared memory for each row, which is free after a barrier. More follows it.
  ATOMSPAN_DEVICE static unsigned* room() {
    return block_notes<unsigned>::rest<unsigned>() + listing_bytes / 4;
  }

  /// Calls visit(turn, first row in the tile, bins) for each of this thread's groups of rows. A row
  /// may have `no_bin`.
  template <class Visit>
  ATOMSPAN_DEVICE void for_rounds(const Visit& visit) {
    ATOMSPAN_UNROLL
    for (unsigned turn = 0; turn < tile_rounds; ++turn) {
      if (turn * tile_round < size_)
        visit(turn, turn * tile_round + threadIdx.x * group_size, bins_[turn]);
    }
  }

 private:
  template <class Keys>
  ATOMSPAN_DEVICE static group<unsigned> any_bins(const Keys& keys, const call_state& call,
                                                  unsigned first, bool reports) {
    const group<index_t> found =
        detail::checked_bins(keys, call, updates_from(first), reports ? whole_group_bits : 0);
    group<unsigned> bins;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) bins.item[i] = static_cast<unsigned>(found.item[i]);
    return bins;
  }

  unsigned size_;
  group<unsigned> bins_[tile_rounds];
};

}  // namespace ATOMSPAN_NAMESPACE::detail
