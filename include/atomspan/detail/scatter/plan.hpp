// The one place that chooses how a GPU scatter runs. It sees sizes only; the kernels adapt to the
// keys as they meet them.
#pragma once

#include <algorithm>

#include <atomspan/detail/scatter/row_kernel.hpp>

#ifndef K_BYTES
#define K_BYTES (160 * 1024)
#define K_CACHE_BYTES (80 * 1024)
#define K_ROUNDS 32
#define K_PER_SM 1
#define K_THREADS 1024
#endif

namespace atomspan::detail {

struct scatter_plan {
  unsigned blocks;
  unsigned threads;
  table_shape table;
  unsigned rounds_per_flush;
};

template <class Job>
scatter_plan plan_scatter(const Job& job, index_t multiprocessors, index_t shared_bytes) {
  using P = typename Job::partial;
  const row_bands bands(job.columns());
  const index_t width = Job::has_rows ? index_t{bands.groups} * group_size : 1;
  const index_t in_band = job.updates() * width;

  // So few updates are done before a table could be cleared, and more SMs beat fuller ones.
  constexpr index_t few = 4096;
  constexpr unsigned small_block = 64;
  if (in_band <= few) {
    const index_t blocks = (in_band + small_block * group_size - 1) / (small_block * group_size);
    return {static_cast<unsigned>(blocks * bands.count), small_block, {}, 0};
  }

  // One block to a multiprocessor has the largest table, and the fewest to flush. The table is no
  // larger than the block's input, and leaves some of the L1 cache for loads in flight.
  const index_t tiles = (in_band + few - 1) / few;
  const index_t blocks = std::clamp<index_t>(multiprocessors * K_PER_SM / bands.count, 1, tiles);
  const index_t input_bytes = std::min<index_t>(in_band / blocks, 1 << 20) * index_t{sizeof(P)};
  const auto table_within = [&](index_t limit) {
    const index_t bytes = std::min({limit, shared_bytes, input_bytes});
    return Job::has_rows ? table_of_width<P>(job.bins(), width, bytes)
                         : table_with_copies<P>(job.bins(), bytes);
  };
  table_shape table = table_within(K_BYTES);
  if (table.is_cache()) table = table_within(K_CACHE_BYTES);
  return {static_cast<unsigned>(blocks * bands.count), K_THREADS, table, table.is_cache() ? unsigned(K_ROUNDS) : 0U};
}

}  // namespace atomspan::detail
