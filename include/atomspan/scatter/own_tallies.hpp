// The tallies of a few columns, in one thread's registers.
#pragma once

#include <atomspan/scatter/range_finder.hpp>
#include <atomspan/scatter/slab.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls visit(i) for a batch's rows, of which a short list has few.
template <unsigned Most, unsigned Row = 0, class Visit>
ATOMSPAN_DEVICE void for_batch(unsigned count, const Visit& visit) {
  if constexpr (Row < Most) {
    if (Row >= count) return;
    visit(Row);
    for_batch<Most, Row + 1>(count, visit);
  }
}

template <class Tally, int Count>
class own_states {
  using Number = typename Tally::number;
  using Reducer = typename Tally::reducer;

 public:
  ATOMSPAN_DEVICE own_states() { clear(); }

  ATOMSPAN_DEVICE void clear() {
    for (auto& state : states_) state = Tally::blank();
  }

  /// Up to `count` of the rows. Column j of one is number_in(row, j).
  template <class Row, unsigned Most, class NumberIn>
  ATOMSPAN_DEVICE void add_batch(const Row (&rows)[Most], unsigned count,
                                 const NumberIn& number_in) {
    for_batch<Most>(count, [&](unsigned i) ATOMSPAN_INLINED {
      ATOMSPAN_UNROLL
      for (int j = 0; j < Count; ++j)
        states_[j] = Reducer::combine(states_[j], Reducer::lift(number_in(rows[i], j)));
    });
  }

  /// The change of `try_commit`, after so many rows.
  ATOMSPAN_DEVICE unsigned apply(Number (&values)[Count], unsigned due, unsigned /*rows*/) const {
    return apply_all_onto<Reducer>(values, due, [&](int j) ATOMSPAN_INLINED { return states_[j]; });
  }

  /// Of the columns whose bits are `due`, into cell_of(j). Returns those that it could not add.
  template <class CellOf>
  ATOMSPAN_DEVICE unsigned try_add_to(const slab<Tally>& sums, unsigned due,
                                      const CellOf& cell_of) const {
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) {
      if ((due >> j & 1U) != 0)
        detail::commit_briefly<Reducer>(sums.words + cell_of(j), states_[j]);
    }
    return 0;
  }

 private:
  typename Tally::word states_[Count];
};

/// Adds a double that is a whole number of Float's least units, and returns its position.
template <class Tally, class Float = typename Tally::number>
ATOMSPAN_DEVICE int add_part(slab<Tally> sums, index_t cell, double part) {
  const split_float<double> split(part);
  const int position = split.position + float_range<double>::least - float_range<Float>::least;
  sums.add(cell, split.significand >> greater(-position, 0), greater(position, 0));
  return greater(position, 0);
}

/// Two parts hold floats over 70 binades exactly, and three hold doubles over 90.
template <class Tally, int Count>
class own_sums {
  using Float = typename Tally::number;
  static constexpr int parts = sizeof(Float) == 8 ? 3 : 2;
  static constexpr int batch_bits = 3;

 public:
  /// Narrower floats mostly lie so close that plain doubles add a whole batch exactly.
  template <class Row, unsigned Most, class NumberIn>
  ATOMSPAN_DEVICE void add_batch(const Row (&rows)[Most], unsigned count,
                                 const NumberIn& number_in) {
    const auto for_terms = [&](const auto& visit, const auto& after_row) ATOMSPAN_INLINED {
      for_batch<Most>(count, [&](unsigned i) ATOMSPAN_INLINED {
        ATOMSPAN_UNROLL
        for (int j = 0; j < Count; ++j) visit(j, number_in(rows[i], j));
        after_row();
      });
    };
    if constexpr (sizeof(Float) < 8) {
      static_assert(Most <= 1 << batch_bits);
      if (are_close_) are_close_ = try_add_plainly<platform::enclosed_sum>(for_terms);
      if (are_close_) return;
    }
    double terms[Count] = {};
    for_terms([&](int j, Float term) ATOMSPAN_INLINED { terms[j] = detail::as_double(term); },
              [&]() ATOMSPAN_INLINED { add(terms); });
  }

  /// For the next list, whose terms are likely to be as far apart as these.
  ATOMSPAN_DEVICE void clear() {
    const bool were_close = are_close_;
    *this = {};
    are_close_ = were_close;
  }

  ATOMSPAN_DEVICE unsigned apply(Float (&values)[Count], unsigned due, unsigned rows) const {
    return find_results<Tally>(values, due, rows, [&](int j) ATOMSPAN_INLINED {
      expansion sum{parts_[0][j], parts_[1][j], slack_};
      if constexpr (parts == 3) sum.add_small(parts_[2][j]);
      return sum;
    });
  }

  template <class CellOf>
  ATOMSPAN_DEVICE unsigned try_add_to(const slab<Tally>& sums, unsigned due,
                                      const CellOf& cell_of) const {
    if (!is_zero(slack_)) return due;
    int lowest = 1 << 30;
    int highest = 0;
    double left[parts * Count];
    ATOMSPAN_UNROLL
    for (int i = 0; i < parts * Count; ++i) left[i] = parts_[i / Count][i % Count];
    ATOMSPAN_NO_UNROLL
    for (int i = 0; i < parts * Count; ++i) {
      // Shifting keeps them in registers, with one copy of the addition.
      const double part = left[0];
      ATOMSPAN_UNROLL
      for (int next = 1; next < parts * Count; ++next) left[next - 1] = left[next];
      if ((due >> i % Count & 1U) == 0 || is_zero(part)) continue;
      const int position = add_part(sums, cell_of(i % Count), part);
      lowest = lesser(lowest, position);
      highest = greater(highest, position);
    }
    if (lowest <= highest) sums.mark(lowest, highest);
    return 0;
  }

 private:
  /// It changes nothing unless that is exact.
  template <class Enclosed, class ForTerms>
  ATOMSPAN_DEVICE bool try_add_plainly(const ForTerms& for_terms) {
    Enclosed sums[Count];
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) sums[j] = Enclosed(parts_[0][j]);
    for_terms([&](int j, Float term) ATOMSPAN_INLINED { sums[j].add(detail::as_double(term)); },
              []() ATOMSPAN_INLINED {});
    // The gap between sums of floats is no subnormal double, so its high half tells.
    unsigned gaps = 0;
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) gaps |= static_cast<unsigned>(to_word(sums[j].gap()) >> 32);
    if (gaps << 1 != 0) return false;
    ATOMSPAN_UNROLL
    for (int j = 0; j < Count; ++j) parts_[0][j] = sums[j].above();
    return true;
  }

  /// The same by the terms' exponents, where sums cannot be enclosed.
  template <one_of<void> Enclosed, class ForTerms>
  ATOMSPAN_DEVICE bool try_add_plainly(const ForTerms& for_terms) {
    double sums[Count] = {};
    range_finder<Float> range;
    for_terms(
        [&](int j, Float term) ATOMSPAN_INLINED {
          range.include(term);
          sums[j] = plus(sums[j], detail::as_double(term));
        },
        []() ATOMSPAN_INLINED {});
    if (!range.spans_at_most(53 - batch_bits - float_range<Float>::precision)) return false;
    add(sums);
    return true;
  }

  /// It uses the terms up.
  ATOMSPAN_DEVICE void add(double (&terms)[Count]) {
    ATOMSPAN_UNROLL
    for (int part = 0; part < parts; ++part) {
      lib::uint64_t any = 0;
      ATOMSPAN_UNROLL
      for (int j = 0; j < Count; ++j) {
        terms[j] = add_with_error(parts_[part][j], terms[j]);
        any |= to_word(terms[j]);
      }
      if (any << 1 == 0 && part + 2 >= parts) return;
    }
    for (const double error : terms) slack_ = plus(slack_, size_of(error));
  }

  double parts_[parts][Count] = {};
  double slack_ = 0;       // one bound serves all the columns
  bool are_close_ = true;  // once a batch was not, the next are not tried
};

template <class Tally, int Count>
using own_tallies =
    lib::conditional_t<Tally::is_exact, own_sums<Tally, Count>, own_states<Tally, Count>>;

}  // namespace ATOMSPAN_NAMESPACE::detail
