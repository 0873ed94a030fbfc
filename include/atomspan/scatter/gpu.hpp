// Scatter on a GPU: the checks, and the launches. runtime/gpu/calls.hpp says why all is static.
#pragma once

#include <optional>

#include <atomspan/runtime/gpu/launch.hpp>
#include <atomspan/runtime/gpu/scratch.hpp>
#include <atomspan/scatter/element_kernel.hpp>
#include <atomspan/scatter/row_kernel.hpp>
#include <atomspan/scatter/side_kernels.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
static void check_indices(const Job& job, gpu_stream stream) {
  const auto fetch = [&](auto& to, const void* from) {
    ATOMSPAN_GPU_CALL(MemcpyAsync, &to, from, sizeof to, ATOMSPAN_GPU(MemcpyDefault), stream);
    ATOMSPAN_GPU_CALL(StreamSynchronize, stream);
  };
  const scratch<lib::uint64_t> first_bad(1, stream);
  ATOMSPAN_GPU_CALL(MemsetAsync, first_bad.data(), 0xff, sizeof(lib::uint64_t), stream);
  detail::launch_over(job.updates() / group_size, find_bad_index<Job>, stream, job,
                      first_bad.data());
  index_t position = 0;
  fetch(position, first_bad.data());
  if (position < 0) return;
  typename Job::index_type index{};
  fetch(index, &job.indices[position]);
  raise(job.fault_of(index));
}

template <class Job>
static void enqueue_updates(const Job& job, gpu_stream stream, bool device_memory,
                            fault_record* faults) {
  const gpu_plan plan = plan_on_gpu<typename Job::reducer>(
      job.sizes(), {multiprocessor_count(), most_shared_bytes()});
  const kernel_setting setting{plan.table, plan.rounds_per_flush(), device_memory, faults};
  const std::size_t bytes = plan.table.bytes<typename Job::state>();
  if constexpr (Job::has_rows) {
    detail::launch(scatter_rows<Job>, plan.blocks, plan.threads, bytes, stream, job, setting,
                   row_bands(job.columns()));
  } else {
    detail::launch(scatter_elements<Job>, plan.blocks, plan.threads, bytes, stream, job, setting);
  }
}

/// With no record for its `faults`, it checks the indices first and waits for the result.
template <class Job>
static void scatter_on_gpu(const Job& job, gpu_stream stream, fault_record* faults) {
  using Reducer = typename Job::reducer;
  if (job.updates() == 0) return;
  std::optional<beside_captures> apart;
  if (faults == nullptr || Reducer::rounds) apart.emplace();  // only these allocate or wait
  if (faults == nullptr && is_capturing(stream)) {
    raise<std::invalid_argument>(
        "atomspan: on_gpu{stream} waits for its result, so it cannot be captured in a graph; "
        "use on_gpu{stream, log}");
  }
  const bool device_memory = detail::check_reachable(job.out, "scatter", "output", true, stream);
  detail::check_reachable(job.indices, "scatter", "indices", false, stream);
  detail::check_reachable(job.values, "scatter", "values", false, stream);

  if (faults == nullptr && Job::may_fault) detail::check_indices(job, stream);

  if constexpr (Reducer::rounds) {
    using State = typename Job::state;
    const index_t size = job.out.size();
    const scratch<State> states(size + group_size, stream);
    detail::launch_over(size / group_size, clear_states<Reducer, State>, stream, states.data(),
                        size);
    detail::enqueue_updates(job.into(states.data()), stream, true, faults);
    detail::launch_over(size / group_size, apply_states<Reducer, typename Job::out_type, State>,
                        stream, job.out, states.data());
  } else {
    detail::enqueue_updates(job, stream, device_memory, faults);
  }
  if (faults == nullptr) ATOMSPAN_GPU_CALL(StreamSynchronize, stream);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
