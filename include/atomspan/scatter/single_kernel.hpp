// Scatters rows with a thread for each element, straight into the output. Nothing is faster where
// no table would gain.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>
#include <atomspan/scatter/stream_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
static __global__ void __launch_bounds__(single_threads)
    scatter_singly(Job job, kernel_setting setting) {
  const auto columns = static_cast<unsigned>(job.columns());
  const unsigned position = blockIdx.x * single_threads + threadIdx.x;
  const unsigned update = position / columns;
  const unsigned column = position % columns;
  if (update >= job.updates() || setting.is_called_off()) return;
  const auto state = job.value(update, column);
  const index_t bin =
      detail::checked_bin(job, setting.call, job.index(update), update, column == 0);
  if (bin != no_bin<index_t>)
    detail::commit_to_output<typename Job::reducer>(setting, job.out(bin, column), state);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
