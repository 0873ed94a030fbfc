// Scatter on a GPU: the checks, and the launches. backend/gpu/calls.hpp says why all is static.
#pragma once

#include <memory>
#include <string>

#include <atomspan/backend/gpu/scratch.hpp>
#include <atomspan/detail/scatter/element_kernel.hpp>
#include <atomspan/detail/scatter/plan.hpp>
#include <atomspan/detail/scatter/side_kernels.hpp>
#include <atomspan/fault_log.hpp>
#include <atomspan/memory.hpp>

namespace ATOMSPAN_NAMESPACE {

/// Runs a scatter on the current GPU.
///
/// `on_gpu{stream}` checks every index first and returns when done: a bad one throws, and the
/// output is unchanged. `on_gpu{stream, log}` only enqueues the work, and may be captured in a
/// graph; a bad index is dropped and logged.
struct on_gpu {
  explicit on_gpu(detail::gpu_stream on = nullptr) : stream(on) {}
  on_gpu(detail::gpu_stream on, fault_log& faults) : stream(on), log(&faults) {}

  detail::gpu_stream stream;
  fault_log* log = nullptr;
};

namespace detail {

template <class... Parameters>
static void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                   std::size_t shared_bytes, gpu_stream stream,
                   std::type_identity_t<Parameters>... arguments) {
  void* pointers[] = {std::addressof(arguments)...};
  const auto* const entry = reinterpret_cast<const void*>(kernel);
  allow_shared_bytes(entry, shared_bytes);
  ATOMSPAN_GPU_CALL(LaunchKernel, entry, dim3(blocks), dim3(threads), pointers, shared_bytes,
                    stream);
}

/// For a kernel that strides over `total` items in groups.
template <class... Parameters>
static void launch_over(index_t total, void (*kernel)(Parameters...), gpu_stream stream,
                        std::type_identity_t<Parameters>... arguments) {
  constexpr unsigned threads = 256;
  const index_t blocks =
      std::min<index_t>(total / (threads * group_size) + 1, 8 * index_t{multiprocessor_count()});
  detail::launch(kernel, static_cast<unsigned>(blocks), threads, 0, stream, arguments...);
}

/// Throws unless a kernel can use the span. Returns whether it is ordinary device memory.
template <class Span>
static bool check_reachable(const Span& span, const char* name, bool needs_atomics,
                            gpu_stream stream) {
  const void* const data = span.data();
  if (span.empty() || is_ordinary_device_memory(data)) return true;
  const memory_facts facts = describe_memory(data);
  // The runtime knows nothing of a graph's own memory until that graph is launched.
  if (facts.kind == memory_kind::pageable && is_capturing(stream) && !host_can_read(data)) {
    return false;
  }
  const memory_report report = judge_memory(facts);
  if (needs_atomics ? !report.widest_scope : !facts.reachable) {
    raise<std::invalid_argument>(
        (std::string("atomspan: scatter on the GPU cannot use its ") + name + ": " + report.reason)
            .c_str());
  }
  return false;
}

template <class Job>
static void check_indices(const Job& job, gpu_stream stream) {
  const auto fetch = [&](auto& to, const void* from) {
    ATOMSPAN_GPU_CALL(MemcpyAsync, &to, from, sizeof to, ATOMSPAN_GPU(MemcpyDefault), stream);
    ATOMSPAN_GPU_CALL(StreamSynchronize, stream);
  };
  const scratch<lib::uint64_t> first_bad(1, stream);
  ATOMSPAN_GPU_CALL(MemsetAsync, first_bad.data(), 0xff, sizeof(lib::uint64_t), stream);
  detail::launch_over(job.updates(), find_bad_index<Job>, stream, job, first_bad.data());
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
  const scatter_plan plan = detail::plan_scatter(job, multiprocessor_count(), most_shared_bytes());
  const kernel_setting setting{plan.table, plan.rounds_per_flush, device_memory, faults};
  const std::size_t bytes = plan.table.bytes<typename Job::partial>();
  if constexpr (Job::has_rows) {
    detail::launch(scatter_rows<Job>, plan.blocks, plan.threads, bytes, stream, job, setting,
                   row_bands(job.columns()));
  } else {
    detail::launch(scatter_elements<Job>, plan.blocks, plan.threads, bytes, stream, job, setting);
  }
}

template <class Job>
static void run_scatter(const on_gpu& where, const Job& job) {
  if (job.updates() == 0) return;
  const beside_captures apart;
  if (where.log == nullptr && is_capturing(where.stream)) {
    raise<std::invalid_argument>(
        "atomspan: on_gpu{stream} waits for its result, so it cannot be captured in a graph; "
        "use on_gpu{stream, log}");
  }
  const bool device_memory = detail::check_reachable(job.out, "output", true, where.stream);
  detail::check_reachable(job.indices, "indices", false, where.stream);
  detail::check_reachable(job.values, "values", false, where.stream);

  fault_record* faults = nullptr;
  if (where.log != nullptr) {
    faults = where.log->watch(job.indices).faults().on_gpu;
  } else if (Job::policy != bounds::unchecked) {
    detail::check_indices(job, where.stream);
  }

  if constexpr (rounds_partials<typename Job::out_type>) {
    using Op = typename Job::op;
    using Partial = typename Job::partial;
    const index_t size = job.out.size();
    const scratch<Partial> partials(size + group_size, where.stream);
    detail::launch_over(size, clear_partials<Op, Partial>, where.stream, partials.data(), size);
    detail::enqueue_updates(job.into(partials.data()), where.stream, true, faults);
    detail::launch_over(size, apply_partials<Op, typename Job::out_type, Partial>, where.stream,
                        job.out, partials.data());
  } else {
    detail::enqueue_updates(job, where.stream, device_memory, faults);
  }
  if (where.log == nullptr) ATOMSPAN_GPU_CALL(StreamSynchronize, where.stream);
}

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
