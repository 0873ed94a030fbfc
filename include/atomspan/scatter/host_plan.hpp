// The one place that chooses how a scatter runs on the host.
#pragma once

#include <atomspan/scatter/bucket_map.hpp>
#include <atomspan/scatter/host_table.hpp>
#include <atomspan/scatter/sizes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

enum class host_strategy {
  in_place,        ///< each thread takes a share of the bins, and reads all the indices
  private_copies,  ///< each takes a share of the updates, and has its own tallies for all the bins
  buckets,         ///< each sorts a share of the updates by bucket, and then gathers some buckets
  count,
};

struct host_plan {
  host_strategy strategy;
  index_t threads;
  bucket_map map{};
};

/// What a core's own cache holds of a table's busiest plane.
inline constexpr index_t cached_cells = 1 << 15;

/// `count_cores` is called only for large inputs, since asking takes microseconds.
template <class CountCores>
index_t threads_for(scatter_sizes sizes, const CountCores& count_cores) {
  constexpr index_t work_per_thread = 1 << 16;
  const index_t work = sizes.updates * std::clamp<index_t>(sizes.width(), 1, work_per_thread);
  return work < 2 * work_per_thread ? 1
                                    : std::clamp<index_t>(count_cores(), 1, work / work_per_thread);
}

template <class Tally>
host_plan plan_on_host(scatter_sizes sizes, index_t threads) {
  const index_t elements = sizes.elements();
  if (elements == 0 || (threads == 1 && !Tally::gathers)) return {host_strategy::in_place, threads};

  const index_t room = sizes.most_scratch(sizeof(typename Tally::number)) / threads;
  // Beyond these, buckets are faster. Without them, each thread would read all the indices.
  const index_t most_gaining = threads == 1 || !Tally::gathers ? 1 << 23 : 1 << 19;
  const index_t most_private = std::min(most_gaining, room / host_table<Tally>::cell_bytes);
  if (elements <= std::min(most_private, sizes.terms() / threads + 256))
    return {host_strategy::private_copies, threads};
  if (!Tally::gathers) return {host_strategy::in_place, threads};

  const int for_cache = bits_for(std::min(elements, sizes.terms())) - bits_for(cached_cells);
  const int for_threads = threads == 1 ? 0 : bits_for(8 * threads);
  const int bucket_bits =
      std::max(std::min(std::max(for_cache, for_threads), 12), bits_for(sizes.bins) - 31);
  const int stretch_bits = std::max(6 - bits_for(sizes.width()), 1);
  return {host_strategy::buckets,
          threads,
          {stretch_bits, bucket_bits, std::max(bits_for(sizes.bins) - bucket_bits, stretch_bits)}};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
