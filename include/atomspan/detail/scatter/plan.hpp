// The one place that chooses how a GPU scatter runs. It sees sizes only; the kernels adapt to the
// keys as they meet them.
#pragma once

#include <algorithm>

#include <atomspan/detail/scatter/row_kernel.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

// Measured on an H200. A larger table leaves too little L1 cache for the loads in flight.
inline constexpr index_t largest_table = 164 * 1024;
inline constexpr unsigned rounds_per_flush = 64;

struct scatter_plan {
  unsigned blocks;
  unsigned threads;
  table_shape table;
  unsigned rounds_per_flush;
};

template <class Job>
scatter_plan plan_scatter(const Job& job, index_t multiprocessors, index_t shared_bytes) {
  using Partial = typename Job::partial;
  const row_bands bands(job.columns());
  const index_t width = Job::has_rows ? index_t{bands.groups} * group_size : 1;
  const index_t in_band = job.updates() * width;

  // So few updates are done before a table could be cleared, and more SMs beat fuller ones.
  constexpr index_t few = 4096;
  constexpr unsigned small_block = 64;
  if (in_band <= few) {
    const index_t in_block = small_block * (Job::has_rows ? group_size : 1);
    const index_t blocks = (in_band + in_block - 1) / in_block;
    return {static_cast<unsigned>(blocks * bands.count), small_block, {}, 0};
  }

  // One block to a multiprocessor has the largest table, and the fewest to flush. The table is no
  // larger than the block's input.
  const index_t threads = in_band * bands.count < multiprocessors * few ? 256 : scatter_threads;
  const index_t tiles = (in_band + threads * group_size - 1) / (threads * group_size);
  const index_t blocks = std::clamp<index_t>(multiprocessors / bands.count, 1, tiles);
  const index_t input_bytes =
      std::min<index_t>(in_band / blocks, 1 << 20) * index_t{sizeof(Partial)};
  const index_t bytes = std::min({largest_table, shared_bytes, input_bytes});
  const table_shape table = Job::has_rows ? table_of_width<Partial>(job.bins(), width, bytes)
                                          : table_with_copies<Partial>(job.bins(), bytes);
  return {static_cast<unsigned>(blocks * bands.count), static_cast<unsigned>(threads), table,
          table.is_cache() ? rounds_per_flush : 0U};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
