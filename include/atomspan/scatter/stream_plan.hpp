// How updates stream into the output in one pass, with no scratch. The kernels adapt to the keys as
// they meet them.
#pragma once

#include <atomspan/core/operations.hpp>
#include <atomspan/reduce/table_shape.hpp>
#include <atomspan/scatter/sizes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// On an H200, a larger table leaves too little L1 cache for the loads in flight.
inline constexpr index_t largest_table = 164 * 1024;

inline constexpr unsigned single_threads = 256;

/// Narrow bands let the table hold many rows, however long they are.
struct row_bands {
  /// An empty row still has a group, to check its index.
  ATOMSPAN_FUNCTION explicit row_bands(index_t columns) {
    constexpr index_t widest = 32;
    const index_t in_row = columns == 0 ? 1 : divided_up(columns, group_size);
    count = divided_up(in_row, widest);
    groups = static_cast<unsigned>(divided_up(in_row, count));
  }

  index_t count;
  unsigned groups;  // in each
};

enum class stream_strategy {
  elements_straight,   ///< no table: runs are combined, and then go to global memory
  elements_in_copies,  ///< every bin has several slots in the block's table
  elements_in_table,   ///< every bin has one
  elements_in_cache,   ///< the bins that come first have one
  rows_singly,         ///< a thread for each element
  rows_straight,
  rows_in_table,
  rows_in_cache,
  count,
};

struct stream_plan {
  stream_strategy strategy;
  unsigned blocks;
  unsigned threads;
  table_shape table;

  /// A cache is emptied now and then, in case the hot keys change. Zero is never.
  unsigned rounds_per_flush() const {
    return strategy == stream_strategy::elements_in_cache ||
                   strategy == stream_strategy::rows_in_cache
               ? 64
               : 0;
  }
};

inline stream_strategy strategy_of(table_shape table, bool has_rows) {
  using enum stream_strategy;
  if (table.slots == 0) return has_rows ? rows_straight : elements_straight;
  if (table.is_cache()) return has_rows ? rows_in_cache : elements_in_cache;
  if (has_rows) return rows_in_table;
  return table.width > 1 ? elements_in_copies : elements_in_table;
}

/// So few updates are done before a table could be cleared.
inline constexpr index_t few_updates = 4096;

/// A thread of the row kernel makes its updates one after another, which takes long if they are
/// few. But without its table, a loop that always writes would crawl on a hot row. An extreme
/// mostly just reads, and gains only if the table has a fair share of its bins. `is_cheap` says
/// that one instruction commits a state.
template <class Op>
bool gains_by_row_table(scatter_sizes sizes, bool is_cheap) {
  const index_t elements = sizes.updates * sizes.columns;
  if (elements > index_t{1} << 31) return true;  // more than the other kernel can count
  if (is_cheap) return elements >= (sizes.updates >= 64 * sizes.bins ? 1 << 16 : 1 << 21);
  if (extremum<Op>)
    return sizes.updates >= (elements >= 1 << 21 ? 32 : 256) * sizes.bins && sizes.bins <= 1 << 17;
  return sizes.updates > 128 &&
         sizes.updates * row_bands(sizes.columns).groups * group_size > few_updates;
}

/// For the element kernel or the row kernel.
template <class Reducer>
stream_plan plan_tables(scatter_sizes sizes, gpu_limits gpu, bool is_cheap) {
  using State = typename Reducer::state;
  const row_bands bands(sizes.columns);
  const index_t width = sizes.has_rows ? index_t{bands.groups} * group_size : 1;
  const index_t in_band = sizes.updates * width;
  const auto plan = [&](index_t blocks_for_band, index_t threads, table_shape table) {
    return stream_plan{strategy_of(table, sizes.has_rows),
                       static_cast<unsigned>(blocks_for_band * bands.count),
                       static_cast<unsigned>(threads), table};
  };

  // For few updates more SMs beat fuller ones, unless loops would queue for a few elements.
  constexpr index_t small_block = 64;
  const bool queues = !is_cheap && !extremum<typename Reducer::operation> && sizes.updates > 128 &&
                      sizes.updates >= 2 * sizes.bins;
  if (in_band <= few_updates && !queues) {
    const index_t in_block = small_block * (sizes.has_rows ? group_size : 1);
    return plan(divided_up(in_band, in_block), small_block, {});
  }

  // An extreme mostly just reads, and gains by a table only where bins are met again.
  if (!sizes.has_rows && !is_cheap && extremum<typename Reducer::operation> && in_band <= 1 << 21 &&
      in_band < 32 * sizes.bins)
    return plan(divided_up(in_band, single_threads), single_threads, {});

  // One block to a multiprocessor has the largest table, and the fewest to flush. The table is no
  // larger than the block's input.
  const index_t threads =
      in_band * bands.count < gpu.multiprocessors * few_updates ? 256 : scatter_threads;
  const index_t tiles = divided_up(in_band, threads * group_size);
  const index_t blocks = std::clamp<index_t>(gpu.multiprocessors / bands.count, 1, tiles);
  const index_t input_bytes = std::min<index_t>(in_band / blocks, 1 << 20) * index_t{sizeof(State)};
  const index_t bytes = std::min({largest_table, gpu.shared_bytes, input_bytes});
  return plan(blocks, threads,
              sizes.has_rows ? table_of_width<State>(sizes.bins, width, bytes)
                             : table_with_copies<State>(sizes.bins, bytes));
}

/// For one term or more.
template <class Reducer>
stream_plan plan_stream(scatter_sizes sizes, gpu_limits gpu, bool is_cheap) {
  if (!sizes.has_rows || gains_by_row_table<typename Reducer::operation>(sizes, is_cheap))
    return plan_tables<Reducer>(sizes, gpu, is_cheap);
  const index_t blocks = divided_up(sizes.updates * sizes.columns, single_threads);
  return {stream_strategy::rows_singly, static_cast<unsigned>(blocks), single_threads, {}};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
