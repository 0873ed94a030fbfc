// One host thread's tallies, for the cells that it gathers at a time.
#pragma once

#include <utility>

#include <atomspan/scatter/host_sums.hpp>
#include <atomspan/scatter/tally.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A reducer's states, with the same members as `host_sums`.
template <class Tally>
class host_states {
  using Number = typename Tally::number;
  using Reducer = typename Tally::reducer;
  using State = typename Tally::word;

 public:
  static constexpr index_t cell_bytes = sizeof(State);

  host_states() = default;
  explicit host_states(index_t cells) : states_(host_scratch<State>(cells)) {
    std::fill_n(states_.data(), cells, Tally::blank());
  }

  void add(index_t cell, Number value) {
    states_[cell] = Reducer::combine(states_[cell], Reducer::lift(value));
  }

  void prefetch(index_t cell) const { __builtin_prefetch(&states_[cell], 1); }

  void make_room_for(const host_states& /*other*/) {}
  void absorb(const host_states& other, index_t first, index_t last) {
    for (index_t cell = first; cell < last; ++cell)
      states_[cell] = Reducer::combine(states_[cell], other.states_[cell]);
  }

  bool is_used(index_t cell) const { return !Tally::is_blank(states_[cell]); }

  void commit(index_t cell, Number* element) {
    detail::write_bytes(element, Reducer::applied(read_bytes<Number>(element), states_[cell]));
    states_[cell] = Tally::blank();
  }

 private:
  unfilled_array<State> states_;
};

/// Exact sums and their counts, with the same members as `host_sums`.
template <class Tally>
class host_means {
  using Float = typename Tally::number;

 public:
  static constexpr index_t cell_bytes = host_sums<Tally>::cell_bytes + 8;

  host_means() = default;
  explicit host_means(index_t cells) : sums_(cells), counts_(host_scratch<index_t>(cells)) {
    std::fill_n(counts_.data(), cells, 0);
  }

  void add(index_t cell, Float value) {
    sums_.add(cell, value);
    ++counts_[cell];
  }

  void prefetch(index_t cell) const {
    sums_.prefetch(cell);
    __builtin_prefetch(&counts_[cell], 1);
  }

  void make_room_for(const host_means& other) { sums_.make_room_for(other.sums_); }
  void absorb(const host_means& other, index_t first, index_t last) {
    sums_.absorb(other.sums_, first, last);
    for (index_t cell = first; cell < last; ++cell) counts_[cell] += other.counts_[cell];
  }

  bool is_used(index_t cell) const { return counts_[cell] != 0; }

  void commit(index_t cell, Float* element) {
    sums_.commit(cell, element, std::exchange(counts_[cell], 0));
  }

 private:
  host_sums<Tally> sums_;
  unfilled_array<index_t> counts_;
};

template <class Tally>
using host_table =
    lib::conditional_t<Tally::averages, host_means<Tally>,
                       lib::conditional_t<Tally::is_exact, host_sums<Tally>, host_states<Tally>>>;

}  // namespace ATOMSPAN_NAMESPACE::detail
