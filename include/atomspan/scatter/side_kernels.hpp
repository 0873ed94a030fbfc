// The passes before and after a scatter's own.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>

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

/// Lowers *position to that of the first bad index.
template <class Job>
static __global__ void find_bad_index(Job job, lib::uint64_t* position) {
  index_t earliest = largest_index;
  for_each_group(job.updates(), [&](index_t first, int count) {
    const auto indices = detail::load_group(&job.indices[first], job.indices.stride(0), count);
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      const bool valid = job.bin_of(static_cast<typename Job::index_type>(indices.item[i])).valid;
      if (!valid && i < count && first + i < earliest) earliest = first + i;
    }
  });
  if (earliest != largest_index) {
    make_relaxed_ref<thread_scope::device>(*position).store_min(
        static_cast<lib::uint64_t>(earliest));
  }
}

/// `states` has room for a whole last group.
template <class Reducer, class State>
static __global__ void clear_states(State* states, index_t total) {
  group<State> blank;
  for (State& state : blank.item) state = Reducer::identity();
  for_each_group(total, [&](index_t first, int /*count*/) {
    *reinterpret_cast<group<State>*>(states + first) = blank;
  });
}

/// Applies each state to its element of `out`, which rounds it once.
template <class Reducer, class T, class State>
static __global__ void apply_states(bare_span<T, 2> out, const State* states) {
  for_each_group(out.size(), [&](index_t first, int count) {
    const group<State> found = load_whole_group(states + first);
    auto element = out.begin().operator+=(first);
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      if (i < count && !Reducer::is_identity(found.item[i]))
        detail::commit_element<Reducer>(element.operator->(), found.item[i]);
      element.operator++();
    }
  });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
