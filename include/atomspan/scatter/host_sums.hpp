// One host thread's exact sums, in planes of 64-bit words, of which only a window is in use. A term
// up to a float is one addition, and a word carries only when it overflows.
#pragma once

#include <algorithm>
#include <array>

#include <atomspan/exact/window.hpp>
#include <atomspan/runtime/host/pages.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr const char* no_host_scratch =
    "atomspan: out of host memory for scatter's scratch; scatter fewer updates at a time, or add "
    "floats or doubles by op::unordered_add";

template <class T>
unfilled_array<T> host_scratch(index_t count) {
  return {count, no_host_scratch};
}

template <class Tally>
class host_sums {
  using Float = typename Tally::number;
  using term = split_float<Float>;
  /// The magnitudes from 2^-22 to 2^10 then start in one plane.
  static constexpr int offset = (22 - (float_range<Float>::beyond - 2)) & 31;
  static constexpr int own_planes = term::pieces - 1;
  /// With two for the carries of 2^63 terms.
  static constexpr int most_planes = (term::special - 1 + offset) / 32 + own_planes + 2;

 public:
  static constexpr index_t cell_bytes = 8 * most_planes + 1;

  host_sums() = default;
  explicit host_sums(index_t cells)
      : cells_(cells),
        stride_(cells + 8),  // or a cell's words would often share a set of the cache
        words_(host_scratch<lib::int64_t>(most_planes * stride_)),
        kinds_(host_scratch<unsigned char>(cells)) {}

  void add(index_t cell, Float value) {
    if constexpr (sizeof(Float) < 8) {
      const auto bits = to_word(value);
      const scaling& how = scalings[bits >> fraction_bits<Float>];
      const lib::uint64_t amount = bits * how.factor + how.bias;
      const entrance& way = entrances_.data()[how.plane];
      if (amount >= way.beyond) [[unlikely]]
        return add_unusual(cell, value);
      add_to(way.words[cell], how.plane, cell, static_cast<lib::int64_t>(amount));
    } else {
      const term split(value);
      const int position = split.significand == 0 ? 32 * first_ : split.position + offset;
      if (static_cast<unsigned>((position >> 5) - first_) >= starts_ ||
          split.position == term::special) [[unlikely]]
        return add_unusual(cell, value);
      add(position >> 5, cell, split.amount(position & 31));
    }
  }

  /// Brings the word that a term of the usual size will want into the cache.
  void prefetch(index_t cell) const { __builtin_prefetch(busy_ + cell, 1); }

  /// After this, threads may absorb it side by side.
  void make_room_for(const host_sums& other) {
    if (other.first_ != other.end_) widen(other.first_, std::min(other.end_ + 1, most_planes));
    if (other.has_specials_) use_specials();
  }

  void absorb(const host_sums& other, index_t first, index_t last) {
    for (int plane = other.first_; plane < other.end_; ++plane) {
      for (index_t cell = first; cell < last; ++cell) add(plane, cell, *other.at(plane, cell));
    }
    for (index_t cell = first; other.has_specials_ && cell < last; ++cell)
      kinds_[cell] |= other.kinds_[cell];
  }

  bool is_used(index_t cell) const {
    lib::int64_t any = kinds_in(cell);
    for (int plane = first_; plane < end_; ++plane) any |= *at(plane, cell);
    return any != 0;
  }

  /// It leaves the cell blank.
  void commit(index_t cell, Float* element, index_t count = 0) {
    int first = first_;
    int end = end_;
    while (end > first && *at(end - 1, cell) == 0) --end;
    while (first < end && *at(first, cell) == 0) ++first;
    const sum_words<const lib::int64_t> words{at(first, cell), stride_};
    detail::write_bytes(element,
                        Tally::result(read_bytes<Float>(element), words,
                                      {32 * first - offset, end - first}, kinds_in(cell), count));
    for (int plane = first; plane < end; ++plane) *at(plane, cell) = 0;
    if (has_specials_) kinds_[cell] = 0;
  }

 private:
  /// For a sign and an exponent: a number's bits times the factor, plus the bias, are its amount.
  struct scaling {
    lib::uint64_t factor;
    lib::uint64_t bias;
    int plane;
  };

  /// Where a plane's terms go. One out of use takes only zeros, which may go anywhere: a branch for
  /// them would often be guessed wrong.
  struct entrance {
    lib::int64_t* words = nullptr;
    lib::uint64_t beyond = 0;  // the least amount that it refuses, as an unsigned number
  };

  static constexpr auto scalings = [] {
    constexpr int exponents = sizeof(Float) < 8 ? term::special + 2 : 0;
    std::array<scaling, 2 * std::size_t{exponents}> made{};
    for (int head = 0; head < 2 * exponents; ++head) {
      const int position = greater(head % exponents - 1, 0) + offset;
      const lib::uint64_t unit = lib::uint64_t{1} << position % 32;
      const lib::uint64_t factor = head < exponents ? unit : 0 - unit;
      const auto excess = static_cast<lib::uint64_t>(head - (head % exponents == 0 ? 0 : 1))
                          << fraction_bits<Float>;
      made.data()[head] = {factor, 0 - excess * factor,
                           head % exponents == exponents - 1 ? most_planes : position / 32};
    }
    return made;
  }();

  lib::int64_t* at(int plane, index_t cell) const { return words_.data() + plane * stride_ + cell; }
  int kinds_in(index_t cell) const { return has_specials_ ? kinds_[cell] : 0; }

  void add(int plane, index_t cell, lib::int64_t amount) {
    add_to(*at(plane, cell), plane, cell, amount);
  }
  void add_to(lib::int64_t& word, int plane, index_t cell, lib::int64_t amount) {
    if (__builtin_add_overflow(word, amount, &word)) [[unlikely]]
      carry(plane + 1, cell, word < 0);
  }
  void add(int plane, index_t cell, int96 amount) {
    add(plane, cell, lib::int64_t{amount.low});
    add(plane + 1, cell, amount.upper());
  }

  [[gnu::noinline]] void carry(int plane, index_t cell, bool is_upward) {
    if (plane >= end_) widen(plane, plane + 1);
    add(plane, cell, is_upward ? lib::int64_t{1} << 32 : -(lib::int64_t{1} << 32));
  }

  [[gnu::noinline]] void add_unusual(index_t cell, Float value) {
    const term split(value);
    if (split.position == term::special) {
      use_specials();
      kinds_[cell] |= static_cast<unsigned char>(split.kinds());
    } else if (split.significand != 0) {
      const int position = split.position + offset;
      widen(position / 32, position / 32 + own_planes);
      add(position / 32, cell, split.amount(position % 32));
    }
  }

  void use_specials() {
    if (!has_specials_) std::fill_n(kinds_.data(), cells_, 0);
    has_specials_ = true;
  }

  void widen(int first, int end) {
    if (first_ == end_) busy_ = at(first_ = end_ = first, 0);
    while (first < first_) std::fill_n(at(--first_, 0), cells_, 0);
    while (end_ < end) std::fill_n(at(end_++, 0), cells_, 0);
    starts_ = static_cast<unsigned>(end_ - first_ - (own_planes - 1));
    for (int plane = 0; plane < std::ssize(entrances_); ++plane) {
      const bool is_open = plane >= first_ && plane < end_;
      entrances_.data()[plane] = {at(is_open ? plane : first_, 0), is_open ? ~0ULL : 1};
    }
  }

  index_t cells_ = 0;
  index_t stride_ = 0;
  unfilled_array<lib::int64_t> words_;
  unfilled_array<unsigned char> kinds_;
  int first_ = 0;
  int end_ = 0;
  lib::int64_t* busy_ = words_.data();  // the plane of the first term
  unsigned starts_ = 0;                 // the planes from the first on, in which a term may start
  bool has_specials_ = false;
  std::array<entrance, sizeof(Float) < 8 ? most_planes + 1 : 0>
      entrances_{};  // the last is for specials
};

}  // namespace ATOMSPAN_NAMESPACE::detail
