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

template <class Arguments, class Job = typename Arguments::job_type>
static Job job_on_gpu(const Arguments& arguments, gpu_limits limits) {
  if constexpr (Job::has_rows && Job::tally::gathers && !Job::assigns) {
    const Job job = arguments.job(least_outer_row);
    if (!job.has_outer_row || takes_outer_row<choices_for<Job>>(job.sizes(), limits)) return job;
  }
  return arguments.job();
}

/// The claims that clear the old values come first, in the same scratch.
template <class Job>
static gpu_plan plan_call(const Job& job, gpu_limits limits, bool checks, bool clears) {
  if (job.updates() == 0) return {gpu_strategy::streaming, 0};
  gpu_plan plan = plan_on_gpu<choices_for<Job>>(job.sizes(), limits, checks && !clears);
  if (clears) plan.scratch_bytes = std::max(plan.scratch_bytes, plan_claims(job.sizes()).bytes);
  return plan;
}

/// Enough for a call with a log or without, and for bytes of any alignment.
template <class Arguments>
static index_t scratch_bytes_of(const Arguments& arguments) {
  const gpu_limits limits = current_limits();
  const auto job = detail::job_on_gpu(arguments, limits);
  return detail::plan_call(job, limits, true, arguments.clears()).scratch_bytes +
         scratch_layout::alignment;
}

/// Throws unless the caller's scratch will do.
template <class Arguments>
static void take_scratch(const Arguments& arguments, device_span<std::byte> given, index_t bytes,
                         gpu_call& call) {
  constexpr index_t alignment = scratch_layout::alignment;
  const index_t skipped = (alignment - misalignment(given.data(), alignment)) % alignment;
  if (given.size() < skipped + bytes) {
    raise<std::invalid_argument>(("atomspan: this scatter needs " +
                                  std::to_string(detail::scratch_bytes_of(arguments)) +
                                  " bytes of scratch, but has " + std::to_string(given.size()) +
                                  "; ask scatter_scratch_bytes")
                                     .c_str());
  }
  if (arguments.footprints().may_overlap(held_array<std::byte, 1>(given).memory()))
    raise<std::invalid_argument>("atomspan: scatter's scratch overlaps its output or an input");
  call.is_scratch_device_memory =
      detail::check_reachable(given, "scatter", "scratch", true, call.stream);
  call.state.notes = reinterpret_cast<call_notes*>(given.data() + skipped);
}

template <class Job>
[[noreturn]] static void raise_no_scratch(index_t bytes, const char* reason, bool clears) {
  const bool can_do_without = !clears && one_of<typename Job::operation, add_op> &&
                              Job::tally::is_exact && sizeof(typename Job::component) >= 4;
  raise<gpu_error>(("atomspan: scatter cannot have its " + std::to_string(bytes) +
                    " bytes of scratch: " + reason + "; give it your own by with_scratch" +
                    (can_do_without ? ", or use op::unordered_add, which needs none" : ""))
                       .c_str());
}

/// Where scratch only buys speed and cannot be had, it changes the plan to streaming.
template <class Job>
static void allocate_scratch(const Job& job, scratch& own, gpu_plan& plan, gpu_call& call,
                             bool checks, bool clears) {
  call_notes*& notes = call.state.notes;
  const bool waits = call.state.faults == nullptr;
  const bool needs_it = clears || Job::assigns || (Job::tally::gathers && !job.out.empty());
  // Speed alone is not worth a wait that the call would not make, or a graph that cannot be cloned.
  if (needs_it || waits || (has_memory_pools() && !is_capturing(call.stream)))
    notes = static_cast<call_notes*>(own.allocate(plan.scratch_bytes));
  if (notes == nullptr && !needs_it) {
    plan = {gpu_strategy::streaming, checks ? scratch_layout::alignment : 0};
    if (checks) notes = static_cast<call_notes*>(own.allocate(plan.scratch_bytes));
  }
  if (notes == nullptr && plan.scratch_bytes != 0)
    detail::raise_no_scratch<Job>(plan.scratch_bytes, own.failure, clears);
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
  if constexpr (Choices::has_table) {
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
    if (!is_idle)
      detail::enqueue_stream(job, call, detail::stream_plan_of(job, call.limits), checks);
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
  fetch(index, &job.index(static_cast<index_t>(~complement)));
  ATOMSPAN_GPU_CALL(StreamSynchronize, call.stream);
  raise(job.fault_of(index));
}

/// Throws for memory out of the GPU's reach, and notes whether the output is ordinary device
/// memory.
static inline void check_memory(const scatter_footprints& memory, gpu_call& call) {
  call.state.device_memory =
      detail::check_reachable(memory.out, "scatter", "output", true, call.stream);
  detail::check_reachable(memory.indices, "scatter", "indices", false, call.stream);
  detail::check_reachable(memory.values, "scatter", "values", false, call.stream);
  detail::check_reachable(memory.positions, "scatter", "positions", true, call.stream);
}

/// With no record for its `faults`, a bad index stops it, and it waits for the result.
template <class Arguments, class Job = typename Arguments::job_type>
static void scatter_on_gpu(const Arguments& arguments, const on_gpu& where, fault_record* faults) {
  gpu_call call{{nullptr, faults, false}, where.stream, current_limits()};
  const Job job = detail::job_on_gpu(arguments, call.limits);
  arguments.footprints().check();
  if (job.updates() == 0 && !Arguments::has_positions) return;
  const bool waits = faults == nullptr;
  const bool clears = arguments.clears() && job.updates() != 0;
  bool checks = waits && Job::may_fault && job.updates() != 0;
  gpu_plan plan = detail::plan_call(job, call.limits, checks, clears);
  std::optional<beside_captures> apart;
  if (waits || plan.scratch_bytes != 0) apart.emplace();  // only these allocate or wait
  if (waits && is_capturing(call.stream)) {
    raise<std::invalid_argument>(
        "atomspan: on_gpu{stream} waits for its result, so it cannot be captured in a graph; "
        "use on_gpu{stream, log}");
  }
  check_memory(arguments.footprints(), call);

  scratch own(call.stream);
  if (plan.scratch_bytes != 0 && where.scratch) {
    detail::take_scratch(arguments, *where.scratch, plan.scratch_bytes, call);
  } else if (plan.scratch_bytes != 0) {
    detail::allocate_scratch(job, own, plan, call, checks, clears);
  }

  if constexpr (keeps_old_values<Job>) {
    if (clears) detail::enqueue_claims(job.clearing(), call, plan_claims(job.sizes()), checks);
    // The updates' own kernels start with fresh notes, and would forget a bad index.
    if (clears && std::exchange(checks, false)) detail::finish(job, call, true);
  }
  if constexpr (Job::assigns) {
    detail::enqueue_claims(job, call, plan_claims(job.sizes()), true);
  } else if (job.updates() != 0) {
    detail::enqueue(plan.strategy, job, call, checks);
  }
  if constexpr (Arguments::has_positions) {
    const auto [finding, positions] = arguments.job_with_positions();
    detail::enqueue_positions(finding, positions, call);
  }
  if (waits) detail::finish(job, call, checks);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
