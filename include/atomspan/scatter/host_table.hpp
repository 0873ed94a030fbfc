// One host thread's tallies, for the cells that it gathers at a time.
#pragma once

#include <atomspan/scatter/host_sums.hpp>
#include <atomspan/scatter/tally.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// It has the members of `host_sums`.
template <class Tally>
class host_states {
  using Number = typename Tally::number;
  using Reducer = typename Tally::reducer;
  using State = typename Tally::word;

 public:
  static constexpr index_t cell_bytes = sizeof(State);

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

template <class Tally>
using host_table =
    lib::conditional_t<Tally::is_exact, host_sums<typename Tally::number>, host_states<Tally>>;

}  // namespace ATOMSPAN_NAMESPACE::detail
