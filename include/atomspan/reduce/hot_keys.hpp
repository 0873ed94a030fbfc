// Keeps a warp's few hottest bins in registers.
//
// A float add in shared memory is a loop, and on skewed keys the whole block queues for the same
// few words. Two neighbouring lanes seldom hold the same key unless it is hot, so such keys are the
// ones adopted.
#pragma once

#include <atomspan/reduce/runs.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Reducer>
class hot_keys {
  using State = typename Reducer::state;
  static constexpr int capacity = 4;

 public:
  ATOMSPAN_DEVICE hot_keys() { clear(); }

  /// Adopts the key of one of the `repeating` lanes, if there is room. Every lane calls it.
  ATOMSPAN_DEVICE void offer(unsigned own_key, platform::lane_mask repeating) {
    if (repeating == 0 || keys_[capacity - 1] != vacant) return;
    unsigned key = platform::from_lane(own_key, 63 - __clzll(static_cast<long long>(repeating)));
    ATOMSPAN_UNROLL
    for (unsigned& held : keys_) {
      if (held == vacant && key != no_bin<unsigned>) held = key;
      if (held == key) key = no_bin<unsigned>;
    }
  }

  /// Takes the updates of the keys that it holds, and marks them `no_bin`.
  template <int Count>
  ATOMSPAN_DEVICE void absorb(unsigned (&keys)[Count], const State (&states)[Count]) {
    if (keys_[0] == vacant) return;
    ATOMSPAN_UNROLL
    for (int i = 0; i < Count; ++i) {
      bool taken = false;
      ATOMSPAN_UNROLL
      for (int held = 0; held < capacity; ++held) {
        const State total = Reducer::combine(totals_[held], states[i]);
        if (keys[i] == keys_[held]) totals_[held] = total;
        taken |= keys[i] == keys_[held];
      }
      if (taken) keys[i] = no_bin<unsigned>;
    }
  }

  /// Gives sink(key, state) a total for each key, on every lane, and starts afresh.
  template <class Sink>
  ATOMSPAN_DEVICE void flush(const Sink& sink) {
    // Shifting keeps the arrays in registers without unrolling the sink.
    while (keys_[0] != vacant) {
      sink(keys_[0], totals_[0]);
      ATOMSPAN_UNROLL
      for (int held = 1; held < capacity; ++held) {
        keys_[held - 1] = keys_[held];
        totals_[held - 1] = totals_[held];
      }
      keys_[capacity - 1] = vacant;
    }
    clear();
  }

 private:
  static constexpr unsigned vacant = no_bin<unsigned> - 1;

  ATOMSPAN_DEVICE void clear() {
    for (unsigned& key : keys_) key = vacant;
    for (State& total : totals_) total = Reducer::identity();
  }

  unsigned keys_[capacity];
  State totals_[capacity];
};

}  // namespace ATOMSPAN_NAMESPACE::detail
