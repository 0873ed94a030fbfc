// Stores gathered tallies in the output, atomically for each element.
#pragma once

#include <atomspan/exact/expansion.hpp>
#include <atomspan/scatter/state_commit.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Number>
ATOMSPAN_DEVICE Number load_element(const Number* element) {
  return load_word<thread_scope::device>(*element);
}

/// Swaps those elements of under 4 bytes whose bits are in `swaps`, and returns the bits of any
/// that were not as `seen`. It first takes their neighbours for zeros, which saves a load.
template <int Count, class Number>
ATOMSPAN_DEVICE unsigned swap_in_words(Number* const (&elements)[Count],
                                       const Number (&seen)[Count], const Number (&wanted)[Count],
                                       unsigned swaps) {
  using word = word_around<Number>;
  // Two that fill a word go as one.
  unsigned pairs = 0;
  ATOMSPAN_UNROLL
  for (int j = 0; j + 1 < Count && sizeof(Number) == 2; j += 2) {
    const bool fills = elements[j + 1] == elements[j] + 1 && misalignment(elements[j], 4) == 0;
    pairs |= fills && (swaps >> j & 3U) == 3U ? 1U << j : 0;
  }
  const auto with = [&](word others, const Number(&values)[Count], int j) ATOMSPAN_INLINED {
    const word own = others.with(elements[j], values[j]);
    const int next = j % 2 == 0 && j + 1 < Count ? j + 1 : j;
    return next != j && (pairs >> j & 1U) != 0
               ? word{own.bits % 0x10000 | unsigned{to_word(values[next])} << 16}
               : own;
  };
  word held[Count] = {};
  unsigned lost = 0;
  ATOMSPAN_NO_UNROLL
  for (swaps ^= pairs << 1; swaps != 0;) {
    word guesses[Count] = {};
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      guesses[j] = with(held[j], seen, j);
      if ((swaps >> j & 1U) != 0) held[j] = guesses[j].swap(elements[j], with(held[j], wanted, j));
    }
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      if ((swaps >> j & 1U) == 0) continue;
      const bool has_changed = with(held[j], seen, j).bits != held[j].bits;
      if (has_changed) lost |= ((pairs >> j & 1U) != 0 ? 3U : 1U) << j;
      if (has_changed || held[j].bits == guesses[j].bits) swaps ^= 1U << j;
    }
  }
  return lost;
}

/// Tries once to change several elements, all at the same time, since each takes two trips to
/// memory. Bit j of `due` says that element j is to be changed. Both change(values, due) and this
/// return the bits of those that are still due.
template <int Count, class Number, class Change>
ATOMSPAN_DEVICE unsigned try_commit(Number* const (&elements)[Count], const Number (&seen)[Count],
                                    unsigned due, const Change& change) {
  Number values[Count];
  ATOMSPAN_UNROLL
  for (int j = 0; j < Count; ++j) values[j] = seen[j];
  due = change(values, due);
  if constexpr (sizeof(Number) < 4) {
    unsigned swaps = 0;
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) swaps |= to_word(values[j]) != to_word(seen[j]) ? 1U << j : 0;
    return due | detail::swap_in_words(elements, seen, values, swaps);
  } else {
    word_around<Number> found[Count];
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j)
      found[j] = word_around<Number>{to_word(seen[j])}.swap(elements[j], {to_word(values[j])});
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) due |= found[j].bits != to_word(seen[j]) ? 1U << j : 0;
    return due;
  }
}

/// Neighbours that are loaded and swapped as few words.
template <class Number, int Count>
struct alignas(Count * sizeof(Number)) whole_group {
  static constexpr unsigned bytes = Count * sizeof(Number);
  static constexpr unsigned count =
      bytes > platform::widest_update ? bytes / platform::widest_update : 1;
  using word = typename integers_of_size<bytes / count>::unsigned_type;

  struct numbers {
    Number item[Count];
  };

  /// `first` is aligned to them all.
  ATOMSPAN_DEVICE static whole_group load(const Number* first) {
    whole_group loaded;
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < count; ++i)
      loaded.words[i] = load_element(reinterpret_cast<const word*>(first) + i);
    return loaded;
  }

  /// As `try_commit`, on a group that was seen to be this.
  template <class Change>
  ATOMSPAN_DEVICE unsigned try_commit(Number* first, const Change& change) const {
    auto values = detail::bit_cast<numbers>(*this);
    unsigned due = change(values.item, (1U << Count) - 1);
    const auto wanted = detail::bit_cast<whole_group>(values);
    whole_group found = *this;
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < count; ++i) {
      if (wanted.words[i] != words[i])
        found.words[i] = swap_word<thread_scope::device>(reinterpret_cast<word*>(first)[i],
                                                         words[i], wanted.words[i]);
    }
    constexpr unsigned in_word = Count / count;
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < count; ++i)
      due |= found.words[i] != words[i] ? ((1U << in_word) - 1) << (i * in_word) : 0;
    return due;
  }

  word words[count];
};

/// As `round_all_onto`, for a reducer's states.
template <class Reducer, int Count, class Number, class StateOf>
ATOMSPAN_DEVICE unsigned apply_all_onto(Number (&values)[Count], unsigned due,
                                        const StateOf& state_of) {
  ATOMSPAN_UNROLL
  for (int j = 0; j < Count; ++j) {
    if ((due >> j & 1U) != 0 && !Reducer::is_identity(state_of(j)))
      values[j] = Reducer::applied(values[j], state_of(j));
  }
  return 0;
}

/// As `round_all_onto`, for a tally of either exact kind, with `count` terms in each sum.
template <class Tally, int Count, class Float, class SumOf>
ATOMSPAN_DEVICE unsigned find_results(Float (&values)[Count], unsigned due,
                                      [[maybe_unused]] index_t count, const SumOf& sum_of) {
  if constexpr (Tally::averages) {
    rounding_result<double> sums[Count];
    bool has_slack = false;
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      const expansion sum = sum_of(j);
      sums[j] = {plus(sum.high, sum.low), true};
      has_slack |= !is_zero(sum.slack);
    }
    if (has_slack) [[unlikely]] {
      ATOMSPAN_UNROLL
      for (int j = 0; j < Count; ++j) sums[j] = detail::round_with_slack(sum_of(j), 0.0);
    }
    const count_divisor by(count);
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      // No sum of narrower floats is extreme for a double.
      const bool takes = sums[j].is_known && (due >> j & 1U) != 0 &&
                         by.is_quick_for(sizeof(Float) == 8 ? sums[j].value : 1);
      const auto mean = detail::nearest_to<Float>(by.quick_quotient_of(sums[j].value));
      values[j] = takes ? mean : values[j];
      due ^= takes ? 1U << j : 0;
    }
    return due;
  } else {
    return round_all_onto(values, due, sum_of);
  }
}

/// The slow way that always works.
template <class Tally, class Float, class Word>
ATOMSPAN_RARE_DEVICE void commit_digits(Float* element, sum_words<Word> words, digit_window window,
                                        int kinds, index_t count) {
  if constexpr (Tally::averages) {
    store_word<thread_scope::device>(*word_at(element),
                                     to_word(Tally::result({}, words, window, kinds, count)));
  } else {
    for (auto found = word_around<Float>::load(element);;) {
      const auto seen = found;
      const Float sum = Tally::result(seen.get(element), words, window, kinds, count);
      found = seen.swap(element, seen.with(element, sum));
      if (found.bits == seen.bits) return;
    }
  }
}

/// Whether each of the window's words is a double as it stands.
template <class Float>
ATOMSPAN_DEVICE bool fits_doubles(digit_window window) {
  const int lowest = float_range<Float>::least + window.base;
  return sizeof(Float) < 8 || (lowest >= -1022 && lowest + 32 * window.words < 1024);
}

/// For a window that `fits_doubles`.
template <class Float>
ATOMSPAN_DEVICE expansion expansion_of(sum_words<const int> words, digit_window window) {
  const auto scaled = [&](int plane) ATOMSPAN_INLINED {
    const int exponent = 1023 + float_range<Float>::least + window.base + 32 * plane;
    const auto unit = detail::bit_cast<double>(static_cast<lib::uint64_t>(exponent) << 52);
    return platform::exact_product(static_cast<double>(words[plane]), unit);
  };
  expansion sum{scaled(1)};
  sum.low = add_with_error(sum.high, scaled(0));
  ATOMSPAN_NO_UNROLL
  for (int plane = 2; plane < window.words; ++plane) {
    if (words[plane] != 0) sum.add(scaled(plane));
  }
  return sum;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
