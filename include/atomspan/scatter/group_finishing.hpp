// What is left to prepare once the groups are listed.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/group_plan.hpp>
#include <atomspan/scatter/notes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Makes the early lists, in the order of their classes, so that a block's take about as long as
/// each other. This is `thread` of so many `threads`.
ATOMSPAN_DEVICE void list_early(const group_plan& plan, const call_state& call, unsigned thread,
                                unsigned threads) {
  const unsigned lanes = platform::warp_lanes();
  const unsigned long long groups = call.notes->long_and_medium_groups;
  const unsigned in_class =
      warp_lane() < class_of(longest_short_list) ? call.notes->class_sizes[warp_lane()] : 0;
  const unsigned class_end = sum_through_lane(in_class);
  if (thread == lanes - 1) call.notes->early_lists = class_end;
  const auto class_for = [&](unsigned size) ATOMSPAN_INLINED {
    return call.at<row_list>(plan.early_lists) +
           platform::from_lane(class_end - in_class, static_cast<int>(class_of(size)));
  };

  // From the other end of the grid than the long groups.
  const auto mediums = static_cast<unsigned>(groups >> 32);
  ATOMSPAN_NO_UNROLL
  for (unsigned first = threads - lanes - (thread - warp_lane()); first < mediums;
       first += threads) {
    const bool is_there = first + warp_lane() < mediums;
    const large_group own =
        call.at<large_group>(plan.medium_groups)[first + (is_there ? warp_lane() : 0)];
    row_list* const lists = class_for(own.count);
    if (is_there) lists[own.rank] = {own.first, own.count, own.bin};
  }

  // A warp cuts each long group in pieces.
  const unsigned piece = plan.longest / 2;
  row_list* const pieces = class_for(piece);
  ATOMSPAN_NO_UNROLL
  for (unsigned number = thread / lanes; number < static_cast<unsigned>(groups);
       number += threads / lanes) {
    const large_group whole = call.at<large_group>(plan.long_groups)[number];
    ATOMSPAN_NO_UNROLL
    for (unsigned i = warp_lane(); i * piece < whole.count; i += lanes) {
      const unsigned left = whole.count - i * piece;
      pieces[whole.rank + i] = {whole.first + i * piece, left < piece ? left : piece,
                                ~index_t{number}};
    }
  }
}

/// It clears just the rows that the long groups will use.
template <class Tally>
ATOMSPAN_DEVICE void clear_slab(index_t width, const group_plan& plan, const call_state& call,
                                unsigned thread, unsigned threads) {
  const index_t used = static_cast<unsigned>(call.notes->long_and_medium_groups) * width;
  auto* const words = call.at<typename Tally::wide_word>(plan.slab);
  ATOMSPAN_NO_UNROLL
  for (index_t cell = thread; cell < used; cell += threads) {
    ATOMSPAN_NO_UNROLL
    for (int plane = 0; plane < Tally::most_planes; ++plane)
      words[plane * plan.most_long * width + cell] = Tally::blank();
  }
}

/// By the blocks from `first_block` on.
template <class Job>
ATOMSPAN_DEVICE void finish_groups(const Job& job, const group_plan& plan, const call_state& call,
                                   unsigned first_block) {
  using Number = typename Job::component;
  const unsigned thread = (blockIdx.x - first_block) * blockDim.x + threadIdx.x;
  const unsigned threads = (gridDim.x - first_block) * blockDim.x;
  list_early(plan, call, thread, threads);
  clear_slab<typename Job::tally>(job.width(), plan, call, thread, threads);
  if (thread < sizeof call.notes->scalar / sizeof(Number))
    reinterpret_cast<Number*>(call.notes->scalar)[thread] = job.scalar_component(thread);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
