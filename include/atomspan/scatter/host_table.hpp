// One host thread's tallies, for the cells that it gathers at a time.
#pragma once

#include <algorithm>
#include <memory>

#include <atomspan/core/errors.hpp>
#include <atomspan/scatter/tally.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Not filled, so that the pages of a plane that is never used take no memory.
template <class T>
std::unique_ptr<T[]> unfilled(index_t count) {
  std::unique_ptr<T[]> made(new (std::nothrow) T[static_cast<std::size_t>(count)]);
  if (made == nullptr) {
    raise<no_room>(
        "atomspan: out of host memory for scatter's scratch; scatter fewer updates at a time, or "
        "add floats or doubles by op::unordered_add");
  }
  return made;
}

template <class Tally>
class host_states {
  using Number = typename Tally::number;
  using Reducer = typename Tally::reducer;
  using State = typename Tally::word;

 public:
  static constexpr index_t cell_bytes = sizeof(State);

  explicit host_states(index_t cells) : states_(unfilled<State>(cells)) {
    std::fill_n(states_.get(), cells, Tally::blank());
  }

  /// For a loop to keep in its registers.
  struct adder {
    void operator()(index_t cell, Number value) const {
      states[cell] = Reducer::combine(states[cell], Reducer::lift(value));
    }
    State* states;
  };
  adder make_adder() { return {states_.get()}; }

  void make_room_for(const host_states& /*other*/) {}
  void absorb(const host_states& other, index_t first, index_t last) {
    for (index_t cell = first; cell < last; ++cell)
      states_.get()[cell] = Reducer::combine(states_.get()[cell], other.states_.get()[cell]);
  }

  bool is_used(index_t cell) const { return !Tally::is_blank(states_.get()[cell]); }

  /// It leaves the cell blank.
  void commit(index_t cell, Number* element) {
    State& state = states_.get()[cell];
    detail::write_bytes(element, Reducer::applied(read_bytes<Number>(element), state));
    state = Tally::blank();
  }

 private:
  std::unique_ptr<State[]> states_;
};

/// Exact sums in planes of 64-bit words, of which only a window is in use. A term up to a float is
/// one addition, and a word carries only when it overflows.
template <class Float>
class host_sums {
  using term = split_float<Float>;
  /// The magnitudes from 2^-22 to 2^10 then start in one plane.
  static constexpr int offset = (22 - (float_range<Float>::beyond - 2)) & 31;
  /// The planes above its own that a term may reach, with the carries of 2^63 others.
  static constexpr int reach = term::pieces;
  static constexpr int digit_planes = (term::special - 1 + offset) / 32 + 1 + reach;

 public:
  static constexpr index_t cell_bytes = 8 * digit_planes + 1;

  explicit host_sums(index_t cells)
      : cells_(cells),
        stride_(cells + 8),  // or a cell's words would often share a set of the cache
        words_(unfilled<lib::int64_t>(digit_planes * stride_)),
        kinds_(unfilled<unsigned char>(cells)) {}

  struct adder {
    void operator()(index_t cell, Float value) {
      const term split(value);
      // A zero may go anywhere, and a branch for it would often be guessed wrong.
      const unsigned position = split.significand == 0 ? lowest : static_cast<unsigned>(split.position + offset);
      if (position - lowest >= span) [[unlikely]] {
        sums->add_unusual(cell, split);
        *this = sums->make_adder();
        return;
      }
      add(words + position / 32 * stride + cell, stride, split.amount(static_cast<int>(position % 32)));
    }

    host_sums* sums;
    lib::int64_t* words;
    index_t stride;
    unsigned lowest;
    unsigned span;
  };

  adder make_adder() {
    const int end = std::min(32 * (end_ - reach), term::special + offset);
    return {this, words_.get(), stride_, static_cast<unsigned>(32 * first_),
            static_cast<unsigned>(first_ == end_ ? 0 : end - 32 * first_)};
  }

  void make_room_for(const host_sums& other) {
    if (other.first_ != other.end_) widen(other.first_, other.end_);
    if (other.has_specials_) use_specials();
  }

  void absorb(const host_sums& other, index_t first, index_t last) {
    for (int plane = other.first_; plane < other.end_; ++plane) {
      for (index_t cell = first; cell < last; ++cell) add(at(plane, cell), stride_, *other.at(plane, cell));
    }
    for (index_t cell = first; other.has_specials_ && cell < last; ++cell)
      kinds_.get()[cell] |= other.kinds_.get()[cell];
  }

  bool is_used(index_t cell) const {
    lib::int64_t any = kinds_in(cell);
    for (int plane = first_; plane < end_; ++plane) any |= *at(plane, cell);
    return any != 0;
  }

  void commit(index_t cell, Float* element) {
    int end = end_;
    while (end > first_ && *at(end - 1, cell) == 0) --end;
    const sum_words<const lib::int64_t> words{at(first_, cell), stride_};
    detail::write_bytes(element, rounded_onto(read_bytes<Float>(element), words,
                                              {32 * first_ - offset, end - first_}, kinds_in(cell)));
    for (int plane = first_; plane < end; ++plane) *at(plane, cell) = 0;
    if (has_specials_) kinds_.get()[cell] = 0;
  }

 private:
  lib::int64_t* at(int plane, index_t cell) const { return words_.get() + plane * stride_ + cell; }
  int kinds_in(index_t cell) const { return has_specials_ ? kinds_.get()[cell] : 0; }

  static void add(lib::int64_t* word, index_t stride, lib::int64_t amount) {
    while (__builtin_add_overflow(*word, amount, word)) [[unlikely]] {
      amount = amount < 0 ? -(lib::int64_t{1} << 32) : lib::int64_t{1} << 32;
      word += stride;
    }
  }
  static void add(lib::int64_t* word, index_t stride, int96 amount) {
    add(word, stride, lib::int64_t{amount.low});
    add(word + stride, stride, amount.upper());
  }

  [[gnu::noinline]] void add_unusual(index_t cell, term split) {
    if (split.position == term::special) {
      use_specials();
      kinds_.get()[cell] |= static_cast<unsigned char>(split.kinds());
      return;
    }
    // A zero comes here only while there is no window, and may as well open the usual one.
    const int position = (split.significand == 0 ? float_range<Float>::beyond - 2 : split.position) + offset;
    widen(position / 32, position / 32 + 1 + reach);
    add(at(position / 32, cell), stride_, split.amount(position % 32));
  }

  void use_specials() {
    if (!has_specials_) std::fill_n(kinds_.get(), cells_, 0);
    has_specials_ = true;
  }

  void widen(int first, int end) {
    if (first_ == end_) first_ = end_ = first;
    while (first < first_) std::fill_n(at(--first_, 0), cells_, 0);
    while (end_ < end) std::fill_n(at(end_++, 0), cells_, 0);
  }

  index_t cells_;
  index_t stride_;
  std::unique_ptr<lib::int64_t[]> words_;
  std::unique_ptr<unsigned char[]> kinds_;
  int first_ = 0;
  int end_ = 0;
  bool has_specials_ = false;
};

template <class Tally>
using host_table =
    lib::conditional_t<Tally::is_exact, host_sums<typename Tally::number>, host_states<Tally>>;

}  // namespace ATOMSPAN_NAMESPACE::detail
