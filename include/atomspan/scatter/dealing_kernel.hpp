// Takes the rows tile by tile. A survey finds whether they are in order. The second launch checks
// the indices, and lists the runs or else deals the rows out to buckets.
#pragma once

#include <atomspan/scatter/run_listing.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Leaves the tile's items sorted by bucket.
template <class Keys>
ATOMSPAN_DEVICE void deal_tile(const Keys& keys, const group_plan& whole, const call_state& call,
                               tile_bins& tile) {
  const dealing_plan& plan = whole.dealing;
  const unsigned buckets = plan.map.buckets();
  unsigned* const items = tile.room();
  unsigned* const cursors = items + plan.tile;
  ATOMSPAN_NO_UNROLL
  for (unsigned i = threadIdx.x; i <= buckets; i += sorting_threads) cursors[i] = 0;
  __syncthreads();
  tile.for_rounds([&](unsigned /*turn*/, unsigned /*own*/, group<unsigned>& bins) ATOMSPAN_INLINED {
    ATOMSPAN_UNROLL
    for (unsigned& key : bins.item) {
      key = key == no_bin<unsigned> ? plan.map.no_key() : plan.map.renumbered(key);
      store_with<thread_scope::block>(add_op{}, cursors[key >> plan.map.place_bits], 1U);
    }
  });
  __syncthreads();
  const unsigned count =
      start_buckets(block_notes<tile_context>::get(), cursors, buckets,
                    call.at<unsigned short>(plan.starts) + blockIdx.x * (buckets + 1),
                    call.at<unsigned>(plan.totals));
  __syncthreads();
  tile.for_rounds(
      [&](unsigned /*turn*/, unsigned own, const group<unsigned>& sorted_by) ATOMSPAN_INLINED {
        const group<unsigned> at = take_turns(cursors, sorted_by, plan.map.place_bits);
        ATOMSPAN_UNROLL
        for (unsigned i = 0; i < group_size; ++i)
          items[at.item[i]] = plan.item_of(sorted_by.item[i], tile.first() + own + i);
      });
  __syncthreads();

  unsigned* const dealt = call.at<unsigned>(whole.places) + tile.first();
  if (!keys.has_values_in_order()) {
    ATOMSPAN_NO_UNROLL
    for (unsigned i = threadIdx.x; i < count; i += sorting_threads) {
      const unsigned update = plan.row_in(items[i]);
      dealt[i] = items[i] - update + whole.values_of(keys, update);
    }
    return;
  }
  tile.for_rounds(
      [&](unsigned /*turn*/, unsigned own, const group<unsigned>& /*keys*/) ATOMSPAN_INLINED {
        if (own < count)
          *reinterpret_cast<group<unsigned>*>(dealt + own) = load_whole_group(items + own);
      });
}

/// The survey clears the scratch too.
template <class Keys>
static __global__ void __launch_bounds__(sorting_threads, 2)
    take_tiles(Keys keys, group_plan plan, call_state call, bool surveys) {
  platform::follow_last_kernel();
  tile_survey& own = call.at<tile_survey>(plan.dealing.surveys)[blockIdx.x];
  tile_context context{};
  if (surveys) {
    ATOMSPAN_NO_UNROLL
    for (index_t i = blockIdx.x * sorting_threads + threadIdx.x; i < plan.zeroed_bytes / 16;
         i += gridDim.x * sorting_threads)
      call.at<group<unsigned>>(0)[i] = {};
    if (!detail::may_be_ordered(keys, plan.dealing.tile)) {
      if (threadIdx.x == 0) own = {own.unordered, 0, 0, 0};
      return;
    }
  } else {
    context = context_of_tile(plan.dealing, call);
    if (context.is_unordered != 0 && !plan.dealing.deals) return;
  }
  tile_bins tile(keys, call, plan.dealing.tile, !surveys);
  if (context.is_unordered != 0) return detail::deal_tile(keys, plan, call, tile);
  const tile_runs runs(tile);
  if (surveys) return runs.survey(own);
  if (blockIdx.x == 0 && threadIdx.x == 0) call.notes->is_ordered = 1;
  runs.list(keys, plan, call, context);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
