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
    const int shift = 16 * (i % 2);
    return ((low.pair[i / 2] >> shift & 0xffffU) | high.pair[i / 2] >> shift << 16) & mask;
  }

  /// They stay in pairs until they are used, or the load would be waited for at once.
  struct alignas(8) halves {
    unsigned pair[group_size / 2];
  };

  halves low;
  halves high;
  group<Number> values;
  unsigned members;  // a bit for each that is of the bucket
};

/// What the warps of a reader share. It starts with no tile taken and none set aside.
struct reading_notes {
  static constexpr unsigned most_aside = 32;

  unsigned taken;
  unsigned aside;
  unsigned tiles[most_aside];  // whose stretch is too long for one warp
};

/// Calls visit(group) on some lane for each. Every thread of the block must call it. Keys that come
/// in order give some tiles a long stretch. Those are set aside, and then each warp takes a slice.
template <class Number, class Visit>
ATOMSPAN_DEVICE void read_bucket(const bucket_plan& plan, const call_state& call, bucket_part part,
                                 Number one_value, reading_notes& notes, const Visit& visit) {
  const unsigned lanes = platform::warp_lanes();
  const unsigned lane = warp_lane();
  const auto tiles = static_cast<unsigned>((plan.tiles + part.step - 1 - part.first) / part.step);
  // Two batches or more for each warp, but only if they still have a group for each lane.
  const unsigned even = tiles / (2 * blockDim.x / lanes);
  const unsigned filling = (group_size * lanes << plan.map.bucket_bits) / plan.tile;
  const auto batch = static_cast<unsigned>(
      lesser(greater(greater(static_cast<int>(even), static_cast<int>(filling)), 1),
             static_cast<int>(lanes)));
  const auto* const starts = call.at<const unsigned short>(plan.starts) + part.bucket;

  const unsigned step_groups = part.step * (plan.tile / group_size);
  const index_t first_group = index_t{part.first} * (plan.tile / group_size);
  using halves = typename sorted_group<Number>::halves;
  const auto* const lows = call.at<const halves>(plan.low);
  const auto* const highs = call.at<const halves>(plan.high);
  const auto* const values = call.at<const group<Number>>(plan.values);

  sorted_group<Number> next{};
  for (Number& value : next.values.item) value = one_value;
  const unsigned warps = blockDim.x / lanes;
  // Far more than a tile's share of the bucket, and several turns for a warp.
  const auto longest =
      static_cast<unsigned>(greater(8 * static_cast<int>(plan.tile >> plan.map.bucket_bits), 1024));
  enum { dealing, slicing, ending } phase = dealing;
  for (;;) {
    unsigned tile = tiles;
    if (phase == dealing) {
      const unsigned first = platform::from_lane(
          lane == 0 ? fetch_add<thread_scope::block>(notes.taken, batch) : 0, 0);
      if (lane < batch) tile = first + lane;
      if (first >= tiles) {
        __syncthreads();
        phase = notes.aside == 0 ? ending : slicing;
        tile = lane < notes.aside && lane < notes.most_aside ? notes.tiles[lane] : tiles;
      }
    } else {
      phase = ending;
    }
    const bool is_over = phase == ending;
    if (is_over && platform::lanes_where(next.members != 0) == 0) return;
    unsigned begin = 0;
    unsigned end = 0;
    if (tile < tiles) {
      const auto* const own =
          starts + (part.first + index_t{tile} * part.step) * (plan.map.buckets() + 1);
      begin = own[0];
      end = own[1];
    }
    if (phase == slicing) {
      const unsigned length = end - begin;
      end = begin + length * (threadIdx.x / lanes + 1) / warps;
      begin += length * (threadIdx.x / lanes) / warps;
    } else if (end - begin > longest) [[unlikely]] {
      const unsigned place = fetch_add<thread_scope::block>(notes.aside, 1U);
      if (place < notes.most_aside) {
        notes.tiles[place] = tile;
        end = begin;
      }
    }
    const unsigned groups =
        begin == end ? 0 : (end + group_size - 1) / group_size - begin / group_size;
    const unsigned through = sum_through_lane(groups);
    const unsigned total = platform::from_lane(through, static_cast<int>(lanes - 1));

    const auto load = [&](unsigned number) ATOMSPAN_INLINED {
      unsigned holder = 0;
      ATOMSPAN_UNROLL
      for (unsigned step = lanes / 2; step > 0; step /= 2) {
        if (platform::from_lane(through, static_cast<int>(holder + step - 1)) <= number)
          holder += step;
      }
      const unsigned ends = platform::from_lane(begin | end << 16, static_cast<int>(holder));
      const unsigned in_tile = number + platform::from_lane(begin / group_size + groups - through,
                                                            static_cast<int>(holder));
      const unsigned its_tile = platform::from_lane(tile, static_cast<int>(holder));
      const unsigned at = group_size * in_tile;
      next.members = 0;
      if (number >= total) return;
      const int skipped = greater(static_cast<int>((ends & 0xffffU) - at), 0);
      const int reached = lesser(static_cast<int>((ends >> 16) - at), group_size);
      next.members = (1U << reached) - (1U << skipped);
      const index_t in_all = first_group + lib::int64_t{its_tile} * step_groups + in_tile;
      next.low = lows[in_all];
      if (plan.has_high) next.high = highs[in_all];
      if (plan.has_values) next.values = values[in_all];
    };
    // A turn loads one group, and visits the one before, which may be of the last batch.
    ATOMSPAN_NO_UNROLL
    for (unsigned done = 0; done < total || (is_over && done == 0); done += lanes) {
      const sorted_group<Number> now = next;
      load(done + lane);
      visit(now);
    }
    if (is_over) return;
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
