// Lists the rows of each bin, and checks the indices on the way. No order is needed, among the
// groups or in one, so this takes three light steps where a sort would take several passes.
#pragma once

#include <atomspan/scatter/group_counting.hpp>
#include <atomspan/scatter/group_finishing.hpp>
#include <atomspan/scatter/group_listing.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

enum class grouping_step {
  count,  ///< each update learns its group's slot, and its own rank there
  allot,  ///< each group takes a stretch of the order, and is listed
  fill,   ///< each update goes to its place in the order
  all,    ///< in a grid of one block, which clears the scratch too
};

template <class Keys>
ATOMSPAN_DEVICE void fill_order(const Keys& keys, const group_plan& plan, const call_state& call) {
  group_place places[group_size] = {};
  for_own_items(keys.updates(), [&](int i, unsigned row) ATOMSPAN_INLINED {
    places[i] = call.at<group_place>(plan.places)[row];
  });
  for_own_items(keys.updates(), [&](int i, unsigned /*row*/) ATOMSPAN_INLINED {
    if (places[i].slot != no_slot) places[i].rank += call.at<unsigned>(plan.sizes)[places[i].slot];
  });
  for_own_items(keys.updates(), [&](int i, unsigned row) ATOMSPAN_INLINED {
    if (places[i].slot != no_slot)
      call.at<unsigned>(plan.order)[places[i].rank] = plan.values_of(keys, row);
  });
}

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 1)
    group_rows(Job job, group_plan plan, call_state call, grouping_step step) {
  platform::follow_last_kernel(step != grouping_step::fill || plan.gathers_at_once);
  const bool all = step == grouping_step::all;
  if (all) clear_in_block(call, plan.zeroed_bytes);
  if (all) __syncthreads();
  const bool groups = plan.dealing.tiles == 0 || call.notes->is_ordered == 0;
  if (all || (groups && step == grouping_step::count)) detail::count_rows(job, plan, call);
  if (all) __syncthreads();
  if (all || (groups && step == grouping_step::allot)) detail::list_groups(job, plan, call);
  if (all) __syncthreads();
  if (!all && step != grouping_step::fill) return;
  if (groups) detail::fill_order(job, plan, call);
  detail::finish_groups(job, plan, call, 0);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
