// What a scatter keeps for one element while it gathers that element's updates: a reducer's state,
// or the words of an exact sum. The strategies that gather before they commit know only this.
#pragma once

#include <atomspan/exact/mean.hpp>
#include <atomspan/scatter/conversions.hpp>
#include <atomspan/scatter/options.hpp>
#include <atomspan/scatter/ranked_reducer.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Op, class Number>
struct state_tally {
  using reducer = scatter_reducer<Op, Number>;
  using number = Number;
  using word = typename reducer::state;
  using wide_word = word;
  using amount = word;

  static constexpr bool is_exact = false;
  static constexpr bool averages = false;
  /// Whether an element must be committed just once.
  static constexpr bool gathers = reducer::rounds;
  static constexpr int usual_words = 1;
  static constexpr int most_planes = 1;

  ATOMSPAN_FUNCTION static word blank() { return reducer::identity(); }
  ATOMSPAN_FUNCTION static bool is_blank(word held) { return reducer::is_identity(held); }
  ATOMSPAN_FUNCTION static amount no_amount() { return blank(); }
  ATOMSPAN_FUNCTION static amount combine(amount a, amount b) { return reducer::combine(a, b); }
};

template <class Float>
struct exact_tally {
  using number = Float;
  using term = split_float<Float>;
  /// In shared memory, where only 32 bits are added by one instruction, each carries to the next.
  using word = int;
  /// Elsewhere there is room for 2^31 digits.
  using wide_word = lib::int64_t;
  using amount = amount_t<Float>;

  static constexpr bool is_exact = true;
  static constexpr bool averages = false;
  static constexpr bool gathers = true;
  /// Enough for 2^26 terms over 40 binades.
  static constexpr int usual_words = term::words_for(40, 27);
  /// These reach any sum of up to 2^32 terms.
  static constexpr int most_words = (term::special + float_range<Float>::precision + 33) / 32 + 1;
  static constexpr int most_planes = most_words + 1;

  ATOMSPAN_FUNCTION static word blank() { return 0; }
  ATOMSPAN_FUNCTION static bool is_blank(wide_word held) { return held == 0; }
  ATOMSPAN_FUNCTION static amount no_amount() { return {}; }
  ATOMSPAN_FUNCTION static amount combine(amount a, amount b) { return add_scaled{}(a, b); }

  /// An element's new value, after `count` terms. `kinds` are the special values among them.
  template <class Word>
  ATOMSPAN_FUNCTION static Float result(Float old, sum_words<Word> words, digit_window window,
                                        int kinds, index_t /*count*/) {
    return detail::rounded_onto(old, words, window, kinds);
  }
};

/// An exact sum, and a count of its terms.
template <class Float>
struct mean_tally : exact_tally<Float> {
  static constexpr bool averages = true;
  static constexpr int usual_words = exact_tally<Float>::usual_words + 1;

  template <class Word>
  ATOMSPAN_FUNCTION static Float result(Float /*old*/, sum_words<Word> words, digit_window window,
                                        int kinds, index_t count) {
    return detail::rounded_mean<Float>(words, window, kinds, count);
  }
};

template <class Op, class Number>
using tally_for = lib::conditional_t<
    one_of<Op, mean_op>, mean_tally<Number>,
    lib::conditional_t<one_of<Op, add_op> && float_format<Number>, exact_tally<Number>,
                       state_tally<in_any_grouping<Op>, Number>>>;

}  // namespace ATOMSPAN_NAMESPACE::detail
