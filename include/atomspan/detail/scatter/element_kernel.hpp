// Scatters single elements: runs are combined in registers, the rest in the block's table, and what
// finds no slot there goes to global memory.
#pragma once

#include <atomspan/detail/scatter/runs.hpp>

namespace atomspan::detail {

#ifndef K_AHEAD
#define K_AHEAD 1
#define K_BLOCKS 1
#endif

template <class Job>
class element_scatter {
  using Op = typename Job::op;
  using P = typename Job::partial;

 public:
  ATOMSPAN_DEVICE element_scatter(const Job& job, const kernel_setting& setting)
      : job_(job), setting_(setting), table_(dynamic_shared_memory(), setting.table) {}

  ATOMSPAN_DEVICE void run() {
    const bool fits_groups = job_.bins() <= index_t{1} << 31 && starts_group(job_.indices.data(), job_.indices.stride(0)) &&
                             (job_.is_scalar() || starts_group(job_.values.data(), job_.values.stride(0)));
    const index_t tile = index_t{blockDim.x} * group_size;
    const index_t tiles = fits_groups ? job_.updates() / tile : 0;
    run_in_groups(tiles);
    run_singly(tiles * tile);
    flush();
  }

 private:
  struct loaded {
    group<number_t<typename Job::index_type>> indices;
    group<number_t<typename Job::value_type>> values;
  };

  /// The usual case. At memory speed there is time for about 40 instructions an update, so it has
  /// wide loads, 32-bit keys, and one test for a group's indices.
  ATOMSPAN_DEVICE void run_in_groups(index_t tiles) {
    if (blockIdx.x >= tiles) return;
    const auto bins = static_cast<unsigned>(job_.bins());
    const index_t step = index_t{gridDim.x} * blockDim.x * group_size;
    index_t first = (index_t{blockIdx.x} * blockDim.x + threadIdx.x) * group_size;
    const index_t last = first + (tiles - 1 - blockIdx.x) / gridDim.x * step;
    loaded next{};
    load(next, first);
#if K_AHEAD == 2
    loaded later{};
    if (first < last) load(later, first + step);
#endif
    for (; first <= last; first += step) {
      // The next round's loads are under way while this round's updates are made.
      const loaded now = next;
#if K_AHEAD == 2
      next = later;
      if (first + step < last) load(later, first + 2 * step);
#else
      if (first < last) load(next, first + step);
#endif

      unsigned keys[group_size];
      P partials[group_size];
      bool plain = true;
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) {
        const auto index = now.indices.item[i];
        keys[i] = static_cast<unsigned>(index);
        plain &= sizeof index <= sizeof bins ? keys[i] < bins : within(index, bins);
        partials[i] = job_.is_scalar() ? job_.scalar : number_to_partial(now.values.item[i]);
      }
      if (!plain) {
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          keys[i] = static_cast<unsigned>(checked_bin(job_, setting_, now.indices.item[i]));
        }
      }
      apply(keys, partials);
    }
  }

  /// Any strides and sizes, and the end of the input.
  ATOMSPAN_DEVICE void run_singly(index_t first) {
    const index_t step = index_t{gridDim.x} * blockDim.x;
    for (first += index_t{blockIdx.x} * blockDim.x; first < job_.updates(); first += step) {
      const index_t update = first + threadIdx.x;
      index_t key[1] = {no_bin<index_t>};
      P partial[1] = {};
      if (update < job_.updates()) {
        partial[0] = job_.value(update, 0);
        key[0] = checked_bin(job_, setting_, job_.indices[update]);
      }
      apply(key, partial);
    }
  }

  ATOMSPAN_DEVICE void load(loaded& into, index_t first) const {
    into.indices = load_whole_group(job_.indices.data() + first);
    if (!job_.is_scalar()) into.values = load_whole_group(job_.values.data() + first);
  }

  /// Every thread of the block must call it.
  template <class Key, int Count>
  ATOMSPAN_DEVICE void apply(Key (&keys)[Count], P (&partials)[Count]) {
    combine_runs<Op>(keys, partials);
    if (table_.is_direct()) {
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (keys[i] != no_bin<Key>) table_.update(static_cast<unsigned>(keys[i]), partials[i]);
      }
      return;
    }
    ATOMSPAN_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (keys[i] != no_bin<Key> && !table_.try_update(keys[i], partials[i])) to_output(keys[i], partials[i]);
    }
    if (++rounds_ == setting_.rounds_per_flush) flush();
  }

  ATOMSPAN_DEVICE void to_output(index_t bin, P partial) const {
    commit_to_output<Job>(setting_, &job_.out(bin, 0), partial);
  }

  ATOMSPAN_DEVICE void flush() {
    table_.flush_copies([this](index_t bin, P partial) { to_output(bin, partial); });
    rounds_ = 0;
  }

  const Job& job_;
  const kernel_setting& setting_;
  block_table<P, Op> table_;
  unsigned rounds_ = 0;
};

template <class Job>
__global__ void __launch_bounds__(scatter_threads, K_BLOCKS) scatter_elements(Job job, kernel_setting setting) {
  element_scatter<Job>(job, setting).run();
}

}  // namespace atomspan::detail
