// Lists the rows of each bin, and checks the indices on the way. No order is needed, among the
// groups or in one, so this takes three light steps where a sort would take several passes.
#pragma once

#include <atomspan/scatter/group_counting.hpp>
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
      call.at<unsigned>(plan.order)[places[i].rank] =
          plan.packs_values ? row : static_cast<unsigned>(keys.value_row(row));
  });
}

/// A warp cuts each long group in pieces.
ATOMSPAN_DEVICE void list_pieces(const group_plan& plan, const call_state& call) {
  const unsigned lanes = platform::warp_lanes();
  const unsigned piece = plan.longest / 2;
  const auto groups = static_cast<unsigned>(call.notes->long_groups_and_pieces);
  for (unsigned number = (blockIdx.x * blockDim.x + threadIdx.x) / lanes; number < groups;
       number += gridDim.x * blockDim.x / lanes) {
    const long_group whole = call.at<long_group>(plan.long_groups)[number];
    ATOMSPAN_NO_UNROLL
    for (unsigned i = warp_lane(); i * piece < whole.count; i += lanes) {
      const unsigned left = whole.count - i * piece;
      call.at<row_list>(plan.pieces)[whole.first_piece + i] = {
          whole.first + i * piece, left < piece ? left : piece, ~index_t{number}};
    }
  }
}

/// It clears just the rows that the long groups will use.
template <class Tally>
ATOMSPAN_DEVICE void clear_slab(index_t width, const group_plan& plan, const call_state& call) {
  const index_t used = static_cast<unsigned>(call.notes->long_groups_and_pieces) * width;
  auto* const words = call.at<typename Tally::wide_word>(plan.slab);
  for (index_t cell = blockIdx.x * blockDim.x + threadIdx.x; cell < used;
       cell += gridDim.x * blockDim.x) {
    ATOMSPAN_NO_UNROLL
    for (int plane = 0; plane < Tally::most_planes; ++plane)
      words[plane * plan.most_long * width + cell] = Tally::blank();
  }
}

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 1)
    group_rows(Job job, group_plan plan, call_state call, grouping_step step) {
  using Number = typename Job::component;
  const bool all = step == grouping_step::all;
  if (all) clear_in_block(call, plan.zeroed_bytes);
  if (all) __syncthreads();
  if (all || step == grouping_step::count) detail::count_rows(job, plan, call);
  if (all) __syncthreads();
  if (all || step == grouping_step::allot) detail::list_groups(job, plan, call);
  if (all) __syncthreads();
  if (!all && step != grouping_step::fill) return;
  detail::fill_order(job, plan, call);
  list_pieces(plan, call);
  clear_slab<typename Job::tally>(job.width(), plan, call);
  if (blockIdx.x == 0 && threadIdx.x < sizeof call.notes->scalar / sizeof(Number))
    reinterpret_cast<Number*>(call.notes->scalar)[threadIdx.x] = job.scalar_component(threadIdx.x);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
