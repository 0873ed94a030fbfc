// The one place that chooses how a scatter runs. It sees sizes only, and is plain host code. The
// kernels adapt to the keys as they meet them.
#pragma once

#include <algorithm>

#include <atomspan/reduce/table_shape.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct scatter_sizes {
  index_t updates;
  index_t bins;
  index_t columns;
  bool has_rows;
};

inline constexpr unsigned scatter_threads = 1024;

/// A thread takes this many neighbours at a time, in one load where it can.
inline constexpr int group_size = 4;

/// Narrow bands let the table hold many rows, however long they are.
struct row_bands {
  /// An empty row still has a group, to check its index.
  ATOMSPAN_FUNCTION explicit row_bands(index_t columns) {
    constexpr index_t widest = 32;
    const index_t in_row = columns == 0 ? 1 : (columns + group_size - 1) / group_size;
    count = (in_row + widest - 1) / widest;
    groups = static_cast<unsigned>((in_row + count - 1) / count);
  }

  index_t count;
  unsigned groups;  // in each
};

enum class gpu_strategy {
  elements_straight,   ///< no table: runs are combined, and then go to global memory
  elements_in_copies,  ///< every bin has several slots in the block's table
  elements_in_table,   ///< every bin has one
  elements_in_cache,   ///< the bins that come first have one
  rows_straight,
  rows_in_table,
  rows_in_cache,
  count,
};

struct gpu_limits {
  index_t multiprocessors;
  index_t shared_bytes;  // for one block
};

struct gpu_plan {
  gpu_strategy strategy;
  unsigned blocks;
  unsigned threads;
  table_shape table;

  /// A cache is emptied now and then, in case the hot keys change. Zero is never.
  unsigned rounds_per_flush() const {
    return strategy == gpu_strategy::elements_in_cache || strategy == gpu_strategy::rows_in_cache
               ? 64
               : 0;
  }
};

inline gpu_strategy strategy_of(table_shape table, bool has_rows) {
  using enum gpu_strategy;
  if (table.slots == 0) return has_rows ? rows_straight : elements_straight;
  if (table.is_cache()) return has_rows ? rows_in_cache : elements_in_cache;
  if (has_rows) return rows_in_table;
  return table.width > 1 ? elements_in_copies : elements_in_table;
}

/// For one update or more.
template <class Reducer>
gpu_plan plan_on_gpu(scatter_sizes sizes, gpu_limits gpu) {
  using State = typename Reducer::state;
  const row_bands bands(sizes.columns);
  const index_t width = sizes.has_rows ? index_t{bands.groups} * group_size : 1;
  const index_t in_band = sizes.updates * width;
  const auto plan = [&](index_t blocks_for_band, index_t threads, table_shape table) {
    return gpu_plan{strategy_of(table, sizes.has_rows),
                    static_cast<unsigned>(blocks_for_band * bands.count),
                    static_cast<unsigned>(threads), table};
  };

  // So few updates are done before a table could be cleared, and more SMs beat fuller ones.
  constexpr index_t few = 4096;
  constexpr index_t small_block = 64;
  if (in_band <= few) {
    const index_t in_block = small_block * (sizes.has_rows ? group_size : 1);
    return plan((in_band + in_block - 1) / in_block, small_block, {});
  }

  // One block to a multiprocessor has the largest table, and the fewest to flush. The table is no
  // larger than the block's input. On an H200, one over 164 KiB leaves too little L1 cache for the
  // loads in flight.
  constexpr index_t largest_table = 164 * 1024;
  const index_t threads = in_band * bands.count < gpu.multiprocessors * few ? 256 : scatter_threads;
  const index_t tiles = (in_band + threads * group_size - 1) / (threads * group_size);
  const index_t blocks = std::clamp<index_t>(gpu.multiprocessors / bands.count, 1, tiles);
  const index_t input_bytes = std::min<index_t>(in_band / blocks, 1 << 20) * index_t{sizeof(State)};
  const index_t bytes = std::min({largest_table, gpu.shared_bytes, input_bytes});
  return plan(blocks, threads,
              sizes.has_rows ? table_of_width<State>(sizes.bins, width, bytes)
                             : table_with_copies<State>(sizes.bins, bytes));
}

enum class host_strategy {
  in_place,        ///< each thread takes a share of the bins, and reads all the indices
  gathered,        ///< the same into an array of states, so that each element is rounded once
  private_copies,  ///< each takes a share of the updates, and has its own states for all the bins
  count,
};

struct host_plan {
  host_strategy strategy;
  index_t threads;
};

/// `count_cores` is called only for large inputs, since asking takes microseconds.
template <class Reducer, class CountCores>
host_plan plan_on_host(scatter_sizes sizes, const CountCores& count_cores) {
  constexpr index_t work_per_thread = 1 << 16;
  constexpr index_t most_private_elements = 1 << 18;
  const index_t work = sizes.updates * std::clamp<index_t>(sizes.columns, 1, work_per_thread);
  const index_t threads = work < 2 * work_per_thread
                              ? 1
                              : std::clamp<index_t>(count_cores(), 1, work / work_per_thread);
  if (threads > 1 &&
      sizes.bins * sizes.columns <= std::min(most_private_elements, work / threads)) {
    return {host_strategy::private_copies, threads};
  }
  return {Reducer::rounds ? host_strategy::gathered : host_strategy::in_place, threads};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
