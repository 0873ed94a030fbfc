// Scatter on a GPU: the checks, the scratch, and the wait. runtime/gpu/calls.hpp says why all is
// static.
#pragma once

#include <optional>
#include <string>

#include <atomspan/runtime/gpu/scratch.hpp>
#include <atomspan/runtime/places.hpp>
#include <atomspan/scatter/arguments.hpp>
#include <atomspan/scatter/launches.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
using choices_for = gpu_choices<typename Job::operation, typename Job::value_type, Job::has_rows>;

static inline gpu_limits current_limits() { return {multiprocessor_count(), most_shared_bytes()}; }

/// With a log or without, and wherever the bytes start.
template <class Job>
static index_t scratch_bytes_of(const Job& job) {
  return plan_on_gpu<choices_for<Job>>(job.sizes(), current_limits(), true).scratch_bytes +
         scratch_layout::alignment;
}

/// Throws unless the caller's scratch will do.
template <class Job>
static void take_scratch(const Job& job, device_span<std::byte> given, index_t bytes,
                         gpu_call& call) {
  constexpr index_t alignment = scratch_layout::alignment;
  const index_t skipped = (alignment - misalignment(given.data(), alignment)) % alignment;
  if (given.size() < skipped + bytes) {
    raise<std::invalid_argument>(("atomspan: this scatter needs " +
                                  std::to_string(detail::scratch_bytes_of(job)) +
                                  " bytes of scratch, but has " + std::to_string(given.size()) +
                                  "; ask scatter_scratch_bytes")
                                     .c_str());
  }
  const footprint used =
      detail::footprint_of(bare_span<std::byte, 1>(given.data(), {given.size()}, {1}));
  if (may_overlap(used, detail::footprint_of(job.out)) ||
      may_overlap(used, detail::footprint_of(job.indices)) ||
      may_overlap(used, detail::footprint_of(job.values))) {
    raise<std::invalid_argument>("atomspan: scatter's scratch overlaps its output or an input");
  }
  call.is_scratch_device_memory =
      detail::check_reachable(given, "scatter", "scratch", true, call.stream);
  call.state.notes = reinterpret_cast<call_notes*>(given.data() + skipped);
}

template <class Job>
[[noreturn]] static void raise_no_scratch(index_t bytes, const char* reason) {
  const bool can_do_without = Job::tally::is_exact && sizeof(typename Job::component) >= 4;
  raise<gpu_error>(("atomspan: scatter cannot have its " + std::to_string(bytes) +
                    " bytes of scratch: " + reason + "; give it your own by with_scratch" +
                    (can_do_without ? ", or use op::unordered_add, which needs none" : ""))
                       .c_str());
}

template <class Job>
static void enqueue(gpu_strategy strategy, const Job& job, const gpu_call& call, bool checks) {
  using enum gpu_strategy;
  using Choices = choices_for<Job>;
  [[maybe_unused]] const auto of_buckets = [&] {
    return plan_buckets<typename Job::tally>(job.sizes(), call.limits);
  };
  if constexpr (Choices::has_groups) {
    if (strategy == groups) return detail::enqueue_groups(job, call);
  }
  if constexpr (Job::tally::is_exact) {
    if (strategy == sums_in_table)
      return detail::enqueue_table(job, call, Choices::least_table_words);
  }
  if constexpr (Choices::has_states) {
    if (strategy == through_states) return detail::enqueue_through_states(job, call);
  }
  if constexpr (Choices::has_buckets) {
    if constexpr (Job::tally::gathers) {
      if (strategy == buckets) return detail::enqueue_buckets(job, call, of_buckets());
    } else if (strategy == buckets_if_spread) {
      detail::enqueue_sample(job, call, of_buckets());
    }
  }
  if (strategy == streaming && checks) clear_scratch(call);
  const bool is_idle = job.out.empty();
  if (checks || is_idle) detail::enqueue_check(job, call);
  if constexpr (!Job::tally::gathers) {
    if (!is_idle) detail::enqueue_stream(job, call, checks);
    if constexpr (Choices::has_buckets) {
      if (strategy == buckets_if_spread) detail::enqueue_buckets(job, call, of_buckets());
    }
  }
}

/// Waits for the call, and throws for its first bad index.
template <class Job>
static void finish(const Job& job, const gpu_call& call, bool checks) {
  const auto fetch = [&](auto& to, const void* from) {
    ATOMSPAN_GPU_CALL(MemcpyAsync, &to, from, sizeof to, ATOMSPAN_GPU(MemcpyDefault), call.stream);
  };
  unsigned long long complement = 0;
  if (checks) fetch(complement, &call.state.notes->first_bad_complement);
  ATOMSPAN_GPU_CALL(StreamSynchronize, call.stream);
  if (complement == 0) return;
  typename Job::index_type index{};
  fetch(index, &job.indices[static_cast<index_t>(~complement)]);
  ATOMSPAN_GPU_CALL(StreamSynchronize, call.stream);
  raise(job.fault_of(index));
}

/// With no record for its `faults`, a bad index stops it, and it waits for the result.
template <class Job>
static void scatter_on_gpu(const Job& job, const on_gpu& where, fault_record* faults) {
  if (job.updates() == 0) return;
  const bool waits = faults == nullptr;
  const bool checks = waits && Job::may_fault;
  gpu_call call{{nullptr, faults, false}, where.stream, current_limits()};
  gpu_plan plan = plan_on_gpu<choices_for<Job>>(job.sizes(), call.limits, checks);
  std::optional<beside_captures> apart;
  if (waits || plan.scratch_bytes != 0) apart.emplace();  // only these allocate or wait
  if (waits && is_capturing(call.stream)) {
    raise<std::invalid_argument>(
        "atomspan: on_gpu{stream} waits for its result, so it cannot be captured in a graph; "
        "use on_gpu{stream, log}");
  }
  call.state.device_memory =
      detail::check_reachable(job.out, "scatter", "output", true, call.stream);
  detail::check_reachable(job.indices, "scatter", "indices", false, call.stream);
  detail::check_reachable(job.values, "scatter", "values", false, call.stream);

  scratch own(call.stream);
  if (plan.scratch_bytes != 0 && where.scratch) {
    detail::take_scratch(job, *where.scratch, plan.scratch_bytes, call);
  } else if (plan.scratch_bytes != 0) {
    // Scratch that only buys speed is not worth a wait, a graph that cannot be cloned, or an error.
    const bool needs_it = Job::tally::gathers && !job.out.empty();
    if (needs_it || waits || (has_memory_pools() && !is_capturing(call.stream)))
      call.state.notes = static_cast<call_notes*>(own.allocate(plan.scratch_bytes));
    if (call.state.notes == nullptr && !needs_it) {
      plan = {gpu_strategy::streaming, checks ? scratch_layout::alignment : 0};
      if (checks) call.state.notes = static_cast<call_notes*>(own.allocate(plan.scratch_bytes));
    }
    if (call.state.notes == nullptr && plan.scratch_bytes != 0)
      detail::raise_no_scratch<Job>(plan.scratch_bytes, own.failure);
  }
  detail::enqueue(plan.strategy, job, call, checks);
  if (waits) detail::finish(job, call, checks);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
