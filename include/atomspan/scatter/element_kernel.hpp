// Scatters single elements: runs and the hottest keys are combined in registers, the rest in the
// block's table, and what finds no slot there goes to global memory.
#pragma once

#include <atomspan/reduce/hot_keys.hpp>
#include <atomspan/reduce/runs.hpp>
#include <atomspan/scatter/state_commit.hpp>
#include <atomspan/scatter/stream_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
class element_scatter {
  using Reducer = typename Job::reducer;
  using State = typename Job::state;
  using Op = typename Reducer::operation;
  using Out = typename Job::out_type;
  static constexpr unsigned rounds_per_hot_set = 256;

 public:
  ATOMSPAN_DEVICE element_scatter(const Job& job, const kernel_setting& setting)
      : job_(job), setting_(setting), table_(platform::dynamic_shared_memory(), setting.table) {}

  ATOMSPAN_DEVICE void run() {
    const bool fits_groups =
        job_.bins() <= index_t{1} << 31 &&
        detail::starts_group(job_.indices.data(), job_.indices.stride(0)) &&
        (job_.is_scalar() || detail::starts_group(job_.values.data(), job_.values.stride(0)));
    const index_t tile = index_t{blockDim.x} * group_size;
    // A small input has a thread for each update, and is done in one round.
    const bool many = job_.updates() > index_t{gridDim.x} * blockDim.x;
    const index_t tiles = many && fits_groups ? job_.updates() / tile : 0;
    run_in_groups(tiles);
    run_singly(tiles * tile);
    flush();
  }

 private:
  struct loaded {
    group<number_t<typename Job::index_type>> indices;
    group<typename Job::input_type> values;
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
    hot_keys<Reducer> hot;
    unsigned rounds = 0;
    for (; first <= last; first += step) {
      // The next round's loads are under way while this round's updates are made.
      const loaded now = next;
      if (first < last) load(next, first + step);

      unsigned keys[group_size];
      State states[group_size];
      bool plain = true;
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) {
        const auto index = now.indices.item[i];
        keys[i] = static_cast<unsigned>(index);
        plain &= sizeof index <= sizeof bins ? keys[i] < bins : within(index, bins);
        states[i] = Reducer::lift(job_.is_scalar()
                                      ? job_.scalar
                                      : converted<typename Job::value_type>(now.values.item[i]));
      }
      if (!plain) {
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          const auto index = static_cast<typename Job::index_type>(now.indices.item[i]);
          keys[i] = static_cast<unsigned>(
              detail::checked_bin(job_, setting_.call, index, first + i, true));
        }
      }
      const platform::lane_mask repeating = repeating_lanes(keys[group_size - 1]);
      if (has_runs(repeating)) {
        combine_runs<Reducer>(keys, states, repeating);
      } else if (Reducer::retries && setting_.table.width < bank_count) {
        hot.offer(keys[group_size - 1], repeating);
        hot.absorb(keys, states);
      }
      apply(keys, states);
      if (Reducer::retries && (++rounds % rounds_per_hot_set == 0 || first == last)) {
        hot.flush([this](unsigned key, State total) { apply_from_all_lanes(key, total); });
      }
    }
  }

  /// Any strides and sizes, and the end of the input.
  ATOMSPAN_DEVICE void run_singly(index_t first) {
    const index_t step = index_t{gridDim.x} * blockDim.x;
    for (first += index_t{blockIdx.x} * blockDim.x; first < job_.updates(); first += step) {
      const index_t update = first + threadIdx.x;
      index_t key[1] = {no_bin<index_t>};
      State state[1] = {};
      if (update < job_.updates()) {
        state[0] = job_.value(update, 0);
        key[0] = detail::checked_bin(job_, setting_.call, job_.index(update), update, true);
      }
      const platform::lane_mask repeating = repeating_lanes(key[0]);
      if (has_runs(repeating)) combine_runs<Reducer>(key, state, repeating);
      apply(key, state);
    }
  }

  ATOMSPAN_DEVICE void load(loaded& into, index_t first) const {
    into.indices = detail::load_whole_group(job_.indices.data() + first);
    if (!job_.is_scalar()) into.values = detail::load_whole_group(job_.values.data() + first);
  }

  /// Every thread of the block must call it.
  template <class Key, int Count>
  ATOMSPAN_DEVICE void apply(Key (&keys)[Count], State (&states)[Count]) {
    if (table_.is_direct()) {
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (keys[i] != no_bin<Key>) table_.update(static_cast<unsigned>(keys[i]), states[i]);
      }
      return;
    }
    // Most extremes change nothing, so their loads should overlap.
    if constexpr (extremum<Op> && always_loops<Op, Out>) {
      Out* elements[Count] = {};
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (keys[i] != no_bin<Key> && !table_.try_update(keys[i], states[i]))
          elements[i] = __builtin_addressof(job_.out(keys[i], 0));
      }
      detail::commit_by_swaps<Reducer>(elements, states);
    } else {
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i) apply_one(keys[i], states[i]);
    }
    if (++rounds_ == setting_.rounds_per_flush) flush();
  }

  ATOMSPAN_DEVICE void apply_from_all_lanes(unsigned key, State total) const {
    unsigned keys[1] = {key};
    State totals[1] = {total};
    combine_runs<Reducer>(keys, totals, repeating_lanes(key));
    apply_one(keys[0], totals[0]);
  }

  template <class Key>
  ATOMSPAN_DEVICE void apply_one(Key key, State state) const {
    if (key != no_bin<Key> && !table_.try_update(key, state)) to_output(key, state);
  }

  ATOMSPAN_DEVICE void to_output(index_t bin, State state) const {
    detail::commit_to_output<Reducer>(setting_, job_.out(bin, 0), state);
  }

  ATOMSPAN_DEVICE void flush() {
    table_.flush_copies([this](index_t bin, State state) { to_output(bin, state); });
    rounds_ = 0;
  }

  const Job& job_;
  const kernel_setting& setting_;
  block_table<Reducer> table_;
  unsigned rounds_ = 0;
};

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 1)
    scatter_elements(Job job, kernel_setting setting) {
  if (!setting.is_called_off()) element_scatter<Job>(job, setting).run();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
