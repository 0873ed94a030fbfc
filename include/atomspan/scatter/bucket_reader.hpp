// Reads one bucket's terms from the sorted tiles. Its stretch of a tile may have any length, so a
// warp takes several tiles at a time, and deals their groups out evenly to its lanes.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/kernel_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Of the tiles, those from `first` on, `step` apart.
struct bucket_part {
  unsigned bucket;
  unsigned first = 0;
  unsigned step = 1;
};

template <class Number>
struct sorted_group {
  ATOMSPAN_DEVICE unsigned place(int i, unsigned mask) const {
    return (low.item[i] | unsigned{high.item[i]} << 16) & mask;
  }

  group<unsigned short> low;
  group<unsigned short> high;
  group<Number> values;
  unsigned members;  // a bit for each that is of the bucket
};

/// Calls visit(group) on some lane for each. Every thread of the block must call it, with `taken`
/// zero in shared memory.
template <class Number, class Visit>
ATOMSPAN_DEVICE void read_bucket(const bucket_plan& plan, const call_state& call, bucket_part part,
                                 Number one_value, unsigned& taken, const Visit& visit) {
  const unsigned lanes = platform::warp_lanes();
  const unsigned lane = warp_lane();
  const auto tiles = static_cast<unsigned>((plan.tiles + part.step - 1 - part.first) / part.step);
  const unsigned even = tiles / (2 * scatter_threads / lanes);
  const unsigned batch = even == 0 ? 1 : (even < lanes ? even : lanes);
  const auto* const starts = call.at<const unsigned short>(plan.starts) + part.bucket * plan.tiles;

  sorted_group<Number> next{};
  for (Number& value : next.values.item) value = one_value;
  for (;;) {
    const unsigned first =
        platform::from_lane(lane == 0 ? fetch_add<thread_scope::block>(taken, batch) : 0, 0);
    if (first >= tiles) return;
    const index_t first_tile = part.first + index_t{first} * part.step;
    unsigned begin = 0;
    unsigned end = 0;
    if (lane < batch && first + lane < tiles) {
      begin = starts[first_tile + lane * part.step];
      end = starts[first_tile + lane * part.step + plan.tiles];
    }
    const unsigned groups = begin == end ? 0 : (end + group_size - 1) / group_size - begin / group_size;
    const unsigned through = sum_through_lane(groups);
    const unsigned total = platform::from_lane(through, static_cast<int>(lanes - 1));

    const auto load = [&](unsigned number) ATOMSPAN_INLINED {
      unsigned holder = 0;
      ATOMSPAN_UNROLL
      for (unsigned step = lanes / 2; step > 0; step /= 2) {
        if (platform::from_lane(through, static_cast<int>(holder + step - 1)) <= number) holder += step;
      }
      const unsigned ends = platform::from_lane(begin | end << 16, static_cast<int>(holder));
      const unsigned at = group_size * (number + platform::from_lane(begin / group_size + groups - through, static_cast<int>(holder)));
      next.members = 0;
      if (number >= total) return;
      const int skipped = greater(static_cast<int>((ends & 0xffffU) - at), 0);
      const int reached = lesser(static_cast<int>((ends >> 16) - at), group_size);
      next.members = (1U << reached) - (1U << skipped);
      const index_t term = (first_tile + holder * part.step) * plan.tile + at;
      next.low = detail::load_whole_group(call.at<unsigned short>(plan.low) + term);
      if (plan.has_high) next.high = detail::load_whole_group(call.at<unsigned short>(plan.high) + term);
      if (plan.has_values) next.values = detail::load_whole_group(call.at<Number>(plan.values) + term);
    };
    if (total != 0) load(lane);
    for (unsigned done = 0; done < total; done += lanes) {
      const sorted_group<Number> now = next;
      if (done + lanes < total) load(done + lanes + lane);
      visit(now);
    }
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
