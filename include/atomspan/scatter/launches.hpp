// The kernels of each strategy, in order. runtime/gpu/calls.hpp says why all is static.
#pragma once

#include <atomspan/runtime/gpu/launch.hpp>
#include <atomspan/scatter/bucket_kernel.hpp>
#include <atomspan/scatter/claim_kernels.hpp>
#include <atomspan/scatter/dealing_kernel.hpp>
#include <atomspan/scatter/dealt_grouping.hpp>
#include <atomspan/scatter/element_kernel.hpp>
#include <atomspan/scatter/gpu_plan.hpp>
#include <atomspan/scatter/group_kernel.hpp>
#include <atomspan/scatter/grouping_kernel.hpp>
#include <atomspan/scatter/packing_kernel.hpp>
#include <atomspan/scatter/position_kernels.hpp>
#include <atomspan/scatter/row_kernel.hpp>
#include <atomspan/scatter/side_kernels.hpp>
#include <atomspan/scatter/single_kernel.hpp>
#include <atomspan/scatter/sorting_kernel.hpp>
#include <atomspan/scatter/table_kernel.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct gpu_call {
  /// For a kernel that begins with `follow_last_kernel`, and comes after another of this call.
  launch_place early() const { return {stream, true}; }

  call_state state;
  gpu_stream stream;
  gpu_limits limits;
  bool is_scratch_device_memory = true;
};

/// Zeroes the scratch from offset `start` to `end`: by default, just the notes at its head.
static inline void clear_scratch(const gpu_call& call, index_t end = scratch_layout::alignment,
                                 index_t start = 0) {
  static_assert(sizeof(call_notes) <= scratch_layout::alignment);
  ATOMSPAN_GPU_CALL(MemsetAsync, call.state.at<char>(start), 0,
                    static_cast<std::size_t>(end - start), call.stream);
}

template <class Job>
static void enqueue_check(const Job& job, const gpu_call& call) {
  if constexpr (Job::may_fault)
    detail::launch_over(job.updates() / group_size, check_indices<typename Job::keys>, call.stream,
                        job, call.state);
}

template <class Job>
static stream_plan stream_plan_of(const Job& job, gpu_limits limits) {
  using Reducer = typename Job::reducer;
  return plan_stream<Reducer>(
      job.sizes(), limits,
      has_instruction_for<typename Reducer::operation, typename Job::out_type>);
}

template <class Job>
static void enqueue_stream(const Job& job, const gpu_call& call, const stream_plan& plan,
                           bool is_checked) {
  const kernel_setting setting{plan.table, plan.rounds_per_flush(), is_checked, call.state};
  const std::size_t bytes = plan.table.bytes<typename Job::state>();
  if constexpr (Job::has_rows) {
    if (plan.strategy == stream_strategy::rows_singly)
      return detail::launch(scatter_singly<Job>, plan.blocks, plan.threads, 0, call.stream, job,
                            setting);
    const row_bands bands(job.columns());
    if (job.is_batched())
      return detail::launch(scatter_rows<Job>, plan.blocks, plan.threads, bytes, call.stream, job,
                            setting, bands);
    // Asking each row whether there are batches would cost a fifth of its time.
    detail::launch(scatter_rows<decltype(job.without_batches())>, plan.blocks, plan.threads, bytes,
                   call.stream, job.without_batches(), setting, bands);
  } else {
    detail::launch(scatter_elements<Job>, plan.blocks, plan.threads, bytes, call.stream, job,
                   setting);
  }
}

template <class Job>
static void enqueue_through_states(const Job& job, const gpu_call& call) {
  using Reducer = typename Job::reducer;
  using State = typename Job::state;
  const index_t size = job.out.size();
  auto* const states = call.state.at<State>(scratch_layout::alignment);
  detail::launch_over(size / group_size, clear_states<Reducer, State>, call.stream, states, size,
                      call.state.notes);
  gpu_call inner = call;
  inner.state.device_memory = call.is_scratch_device_memory;
  const auto into_states = job.into(states);
  detail::enqueue_stream(into_states, inner, detail::stream_plan_of(into_states, call.limits),
                         false);
  detail::launch_over(size / group_size, apply_states<Reducer, typename Job::out_type, State>,
                      call.stream, job.out, states, call.state.notes);
}

template <class Job>
static void enqueue_table(const Job& job, const gpu_call& call, index_t least_words) {
  using Tally = typename Job::tally;
  using Output = typename Job::output;
  const scatter_sizes sizes = job.sizes();
  const table_plan plan = plan_table(sizes, call.limits, least_words);
  const slab<Tally> sums{call.state.at<lib::int64_t>(scratch_layout::alignment), sizes.elements(),
                         call.state.notes};
  clear_scratch(call, scratch_layout::alignment + 8 * Tally::most_planes * sums.cells);
  detail::launch(sum_in_table<Job>, plan.blocks, scatter_threads,
                 block_notes_bytes + 4 * plan.words, call.stream,
                 term_list<Job>(job, 0, job.bins()), sizes.terms(), call.state, sums, plan.words);
  detail::launch_over(sums.cells, commit_slab<Tally, Output>, call.early(), sums, Output(job.out),
                      nullptr, 1);
}

template <class Job>
static void enqueue_sample(const Job& job, const gpu_call& call, const bucket_plan& plan) {
  detail::launch(sample_keys<Job>, 1, scatter_threads, block_notes_bytes + sample_marks / 8,
                 call.stream, job, call.state, plan.zeroed_bytes);
}

/// Where streaming would do too, a sample has come first, and may leave these kernels idle.
template <class Job>
static void enqueue_buckets(const Job& job, const gpu_call& call, const bucket_plan& plan) {
  using Tally = typename Job::tally;
  using Output = typename Job::output;
  if (Tally::gathers) clear_scratch(call, plan.zeroed_bytes);
  // The first section checks every index, and the notes last for all.
  for (index_t first = 0; first < job.bins(); first += plan.section_bins) {
    if (first != 0) clear_scratch(call, plan.zeroed_bytes, plan.counts);
    const term_list<Job> terms(job, first, std::min(plan.section_bins, job.bins() - first));
    detail::launch(sort_tiles<Job>, plan.sorters, sorting_threads, plan.sorting_bytes, call.stream,
                   terms, plan, call.state);
    Output out(job.out);
    out.data = out.at(first, 0);
    for (const bool helps : {true, false}) {
      const unsigned blocks = helps ? plan.helpers : plan.map.buckets();
      if (blocks == 0) continue;
      detail::launch(gather_buckets<Tally, Output>, blocks, plan.gathering_threads,
                     block_notes_bytes + plan.table_bytes, call.early(), plan, call.state, out,
                     job.scalar_component(0), helps);
    }
  }
}

/// Returns the packed rows.
template <class Job>
static typename Job::inputs enqueue_packing(const Job& job, const gpu_call& call, index_t offset) {
  using Input = typename Job::input_type;
  using Component = component_t<Input>;
  const packing_shape shape(job.updates(), job.width());
  detail::launch(pack_rows<typename Job::keys, Component, Job::lanes>,
                 static_cast<unsigned>(shape.blocks), shape.threads, 0, call.stream, job,
                 typename Job::inputs(job.values), call.state.at<group<Component>>(offset), shape);
  return typename Job::inputs(bare_span<const Input, 2>(
      call.state.at<const Input>(offset),
      {{job.updates(), job.columns()}, {shape.groups * group_size / Job::lanes, 1}}));
}

/// They clear the scratch. If they find the rows in order, the grouping that follows is idle.
template <class Job>
static void enqueue_tiles(const Job& job, const gpu_call& call, const group_plan& plan) {
  for (const bool surveys : {true, false}) {
    detail::launch(take_tiles<typename Job::keys>, plan.dealing.tiles, sorting_threads,
                   plan.dealing.tile_bytes(), surveys ? call.stream : call.early(), job, plan,
                   call.state, surveys);
  }
}

template <class Job>
static void enqueue_dealt(const Job& job, const gpu_call& call, const group_plan& plan) {
  const dealing_plan& dealing = plan.dealing;
  for (const bool fills : {false, true}) {
    const auto others =
        fills ? static_cast<unsigned>(call.limits.multiprocessors) : dealing.map.buckets();
    detail::launch(group_dealt<Job>, dealing.sharers + others, sorting_threads,
                   dealing.bucket_bytes(), call.early(), job, plan, call.state, fills);
  }
}

template <class Job>
static void enqueue_counting(const Job& job, const gpu_call& call, const group_plan& plan) {
  const auto group_by = [&](grouping_step step, index_t items) {
    const index_t tiles = divided_up(items, grouping_tile);
    // Where tiles queue for a multiprocessor, it holds more of them with fewer threads.
    const unsigned threads = grouping_tile / (tiles > call.limits.multiprocessors ? group_size : 1);
    const bool counts = step == grouping_step::count || step == grouping_step::all;
    const std::size_t bytes = counts ? sizeof(tile_meeting) : sizeof(tile_lists);
    detail::launch(group_rows<Job>, static_cast<unsigned>(tiles), threads,
                   block_notes_bytes + bytes, counts ? call.stream : call.early(), job, plan,
                   call.state, step);
  };
  if (plan.in_one_block) return group_by(grouping_step::all, 1);
  if (plan.dealing.tiles == 0) clear_scratch(call, plan.zeroed_bytes);
  group_by(grouping_step::count, job.updates());
  group_by(grouping_step::allot, plan.lists_by_slots ? plan.slots : job.updates());
  group_by(grouping_step::fill,
           std::max(job.updates(), call.limits.multiprocessors * grouping_tile));
}

template <class Job>
static void enqueue_groups(const Job& job, const gpu_call& call) {
  using Tally = typename Job::tally;
  using Output = typename Job::output;
  using Number = typename Job::component;
  const group_plan plan = plan_groups<Tally>(job.sizes(), call.limits);
  if (plan.dealing.tiles != 0) detail::enqueue_tiles(job, call, plan);
  if (plan.dealing.deals) {
    detail::enqueue_dealt(job, call, plan);
  } else {
    detail::enqueue_counting(job, call, plan);
  }
  const slab<Tally> sums{call.state.at<typename Tally::wide_word>(plan.slab),
                         plan.most_long * job.width(), call.state.notes};
  using Listed = listed_rows<Tally, component_t<typename Job::input_type>, Job::lanes>;
  const Listed rows{Output(job.out),
                    plan.packs_values
                        ? detail::enqueue_packing(job, call, plan.packed)
                        : job.value_rows(call.state.at<void>(offsetof(call_notes, scalar))),
                    sums};
  // Memory on a bus may not take the wider swaps.
  const bool in_groups = call.state.device_memory && within(rows.values.row_stride, 1 << 28) &&
                         rows.out.has_whole_groups(own_columns<Number>) &&
                         (job.is_scalar() || rows.values.has_whole_groups(own_columns<Number>));
  detail::launch(in_groups ? gather_lists<Listed, true> : gather_lists<Listed, false>, plan.blocks,
                 summing_threads, 0, call.early(), rows, plan, call.state);
  if (sums.cells != 0) {
    detail::launch_over(sums.cells, commit_slab<Tally, Output>, call.early(), sums, rows.out,
                        call.state.at<large_group>(plan.long_groups),
                        in_groups ? own_columns<Number> : 1);
  }
}

/// Unless it `reports`, it just skips a bad index.
template <class Job>
static void enqueue_claims(const Job& job, const gpu_call& call, const claim_plan& plan,
                           bool reports) {
  constexpr unsigned threads = 256;
  constexpr index_t start = scratch_layout::alignment;
  const bool in_turns = plan.stretch < job.updates();
  clear_scratch(call, plan.bytes);
  for (index_t first = 0; first < job.updates(); first += plan.stretch) {
    if (first != 0) clear_scratch(call, plan.bytes, start);
    const claims made{call.state.at<unsigned>(start),
                      static_cast<unsigned>(plan.is_hashed ? plan.slots : 0), first,
                      static_cast<unsigned>(std::min(plan.stretch, job.updates() - first))};
    if (first == 0 && in_turns && reports) detail::enqueue_check(job, call);
    detail::launch(claim_bins<typename Job::keys>, (made.count - 1) / threads + 1, threads, 0,
                   call.stream, job, made, call.state, reports && !in_turns);
    const row_parts parts(plan.slots, job.columns());
    detail::launch_over(parts.size(), store_claimed<Job>, call.stream, job, made, parts,
                        call.state.notes);
  }
}

template <class Job, int Rank>
static void enqueue_positions(const Job& job, const position_map<Rank>& positions,
                              const gpu_call& call) {
  if (positions.span.empty()) return;
  detail::launch_over(positions.span.size() / group_size, clear_positions<Rank>, call.stream,
                      positions.span, positions.is_dense(), call.state.notes);
  if (job.updates() == 0) return;
  const row_parts parts(job.updates(), job.columns());
  for (const bool settles : {false, true}) {
    if (settles && !float_format<typename Job::value_type>) break;
    detail::launch_over(parts.size(), find_positions<Job, Rank>, call.stream, job, positions, parts,
                        call.state.notes, settles);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
