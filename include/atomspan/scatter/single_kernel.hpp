// Scatters rows with a thread for each element, straight into the output. Nothing is faster where
// no table would gain.
#pragma once

#include <atomspan/scatter/state_commit.hpp>
#include <atomspan/scatter/stream_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
static __global__ void __launch_bounds__(single_threads)
    scatter_singly(Job job, kernel_setting setting) {
  const auto columns = static_cast<unsigned>(job.columns());
  const unsigned position = blockIdx.x * single_threads + threadIdx.x;
  const unsigned update = position / columns;
  const unsigned column = position % columns;
  if (setting.is_called_off()) return;
  typename Job::state state{};
  index_t bin = no_bin<index_t>;
  if (update < job.updates()) {
    state = job.value(update, column);
    bin = detail::checked_bin(job, setting.call, job.index(update), update, column == 0);
  }
  // Narrow rows that come in runs are combined, or their lanes would queue for the same elements.
  const auto key = static_cast<unsigned>(bin);
  if (2 * columns <= platform::warp_lanes() &&
      platform::lanes_where(platform::from_lane_below(key, columns) == key &&
                            warp_lane() >= columns) != 0) {
    const lane_run run = run_of_lane(repeating_lanes(bin));
    for (unsigned distance = columns; distance < platform::warp_lanes(); distance *= 2) {
      const auto below = value_from_below(state, distance);
      if (distance <= run.before) state = Job::reducer::combine(below, state);
    }
    if (run.length > columns) return;
  }
  if (bin != no_bin<index_t>)
    detail::commit_to_output<typename Job::reducer>(setting, job.out(bin, column), state);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
