// The passes before and after a streaming kernel.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/checked_bins.hpp>
#include <atomspan/scatter/state_commit.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls visit(first, count) for groups that cover [0, total), spread over the grid.
template <class Visit>
ATOMSPAN_DEVICE void for_each_group(index_t total, const Visit& visit) {
  const index_t step = index_t{blockDim.x} * gridDim.x * group_size;
  index_t first = (index_t{blockDim.x} * blockIdx.x + threadIdx.x) * group_size;
  for (; first < total; first += step) {
    visit(first, static_cast<int>(total - first < group_size ? total - first : group_size));
  }
}

/// Notes the first bad index, or logs them all.
template <class Keys>
static __global__ void check_indices(Keys keys, call_state call) {
  if (call.notes != nullptr && call.notes->prefers_buckets != 0) return;
  for_each_group(keys.updates(), [&](index_t first, int count) {
    const group<index_t> updates = updates_from(first);
    if (keys.is_batched()) {
      detail::checked_bins(keys, call, updates, whole_group_bits);
      return;
    }
    const auto indices = detail::load_group(&keys.indices[first], keys.indices.stride(0), count);
    unsigned bad = 0;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      const auto index = static_cast<typename Keys::index_type>(indices.item[i]);
      bad |= i < count && !keys.resolved(index).valid ? 1U << i : 0;
    }
    detail::report_bad_indices(keys.plain_keys(), call, updates, bad);
  });
}

inline constexpr unsigned sample_marks = 1 << 18;

/// One block clears the scratch, and notes whether buckets will beat streaming, which is fast on
/// keys that are near their neighbours, or that come often enough to stay in a block's table.
template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 1)
    sample_keys(Job job, call_state call, index_t zeroed_bytes) {
  clear_in_block(call, zeroed_bytes);
  using notes = block_notes<unsigned>;
  constexpr unsigned samples = group_size * scatter_threads;
  index_t bins[group_size];
  unsigned near = 0;
  ATOMSPAN_UNROLL
  for (unsigned i = 0; i < group_size; ++i) {
    // Not evenly spaced, or periodic keys would seem to be few.
    const unsigned sample = i * scatter_threads + threadIdx.x;
    const index_t gap = (job.updates() - 1) / samples;
    const index_t update =
        sample * gap + static_cast<unsigned>(sample * sample * 0x9e3779b9U >> 8) % gap;
    bins[i] = job.bin_at(update);
    near += (bins[i] ^ job.bin_at(update + 1)) >> 3 == 0 ? 1U : 0U;
  }
  auto* const marks = notes::rest<unsigned>();
  for (unsigned i = threadIdx.x; i < sample_marks / 32; i += scatter_threads) marks[i] = 0;
  __syncthreads();
  unsigned repeats = 0;
  for (const index_t bin : bins) {
    const auto mark = static_cast<unsigned>(mixed_bits(bin) >> 32) / (~0U / sample_marks + 1);
    repeats += make_relaxed_ref<thread_scope::block>(marks[mark / 32]).fetch_or(1U << mark % 32) >>
                   mark % 32 &
               1U;
  }
  const unsigned found = notes::get().sum(near << 16 | repeats).total;
  if (threadIdx.x == 0)
    call.notes->prefers_buckets = found >> 16 < samples / 2 && (found & 0xffffU) < samples / 4;
}

/// `states` has room for a whole last group.
template <class Reducer, class State>
static __global__ void clear_states(State* states, index_t total, call_notes* call) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *call = {};
  group<State> blank;
  for (State& state : blank.item) state = Reducer::identity();
  for_each_group(total, [&](index_t first, int /*count*/) {
    *reinterpret_cast<group<State>*>(states + first) = blank;
  });
}

/// Applies each state to its element of `out`, which rounds it once.
template <class Reducer, class T, class State>
static __global__ void apply_states(bare_span<T, 2> out, const State* states,
                                    const call_notes* call) {
  if (call->has_bad_index()) return;
  for_each_group(out.size(), [&](index_t first, int count) {
    const group<State> found = load_whole_group(states + first);
    auto element = out.whole().begin().operator+=(first);
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      if (i < count && !Reducer::is_identity(found.item[i]))
        detail::commit_briefly<Reducer>(element.operator->(), found.item[i]);
      element.operator++();
    }
  });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
