// Adds up each list of rows in registers. A whole group is then committed, and a piece of a long
// one goes to the slab. Neighbouring threads take neighbouring columns, whatever the width.
#pragma once

#include <atomspan/scatter/own_tallies.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// One column of a list's rows.
template <class Number>
struct listed_column {
  ATOMSPAN_DEVICE Number operator[](unsigned i) const {
    if (first == nullptr) return one_value;
    return first[(list.count == 1 ? list.first : order[list.first + i]) * row_stride];
  }

  const Number* first;  // in row 0; null for a scalar
  index_t row_stride;
  Number one_value;
  const unsigned* order;
  row_list list;
};

/// The slow way that always works: into `element`, or if that is null, into the slab's `cell`.
template <class Tally, class Number>
ATOMSPAN_RARE_DEVICE void gather_slowly(listed_column<Number> column, Number* element,
                                        slab<Tally> sums, index_t cell) {
  if constexpr (Tally::is_exact) {
    lib::int64_t words[Tally::most_words] = {};
    int kinds = 0;
    int first = Tally::most_words - 1;
    int last = 0;
    for (unsigned i = 0; i < column.list.count; ++i) {
      const split_float<Number> split(column[i]);
      if (split.position == split.special) {
        kinds |= split.kinds();
        continue;
      }
      for_each_piece(split.significand, split.position, [&](int plane, lib::int64_t digit) ATOMSPAN_INLINED {
        words[plane] += digit;
        first = lesser(first, plane);
        last = greater(last, plane);
      });
    }
    if (element != nullptr) {
      detail::commit_digits(element, sum_words<const lib::int64_t>{words + first, 1},
                            {32 * first, greater(last + 1 - first, 0)}, kinds);
      return;
    }
    for (int plane = first; plane <= last; ++plane) sums.add(cell, words[plane], 32 * plane);
    if (first <= last) sums.mark(32 * first, 32 * last);
    sums.add_specials(cell, kinds);
  } else {
    using Reducer = typename Tally::reducer;
    auto state = Tally::blank();
    for (unsigned i = 0; i < column.list.count; ++i) state = Reducer::combine(state, Reducer::lift(column[i]));
    detail::commit_element<Reducer>(element, state);
  }
}

template <class Tally, int Lanes>
struct listed_rows {
  using Number = typename Tally::number;

  component_rows<Number, Lanes> out;
  component_rows<const Number, Lanes> values;  // null for a scalar
  Number scalar[Lanes];
  slab<Tally> sums;
};

template <class Tally, int Lanes>
class list_gatherer {
  using Number = typename Tally::number;
  static constexpr int columns = own_columns<Number>;
  /// 16-bit neighbours go to one thread, which can then commit them as a word.
  static constexpr int together = sizeof(Number) == 2 ? 2 : 1;
  static constexpr unsigned rows_in_flight = 4;

 public:
  ATOMSPAN_DEVICE list_gatherer(const listed_rows<Tally, Lanes>& rows, const group_plan& plan,
                                const call_state& call, index_t own)
      : rows_(rows), plan_(plan), call_(call), order_(call.at<unsigned>(plan.order)) {
    const index_t lane = own % plan.band_threads;
    first_column_ = (own - lane) * columns + lane * together;
    ATOMSPAN_UNROLL
    for (int j = 0; j < columns; ++j) present_ |= column(j) < rows.out.width ? 1U << j : 0;
  }

  /// Pieces come first, since they are the longest.
  ATOMSPAN_DEVICE void run(unsigned number, unsigned step) const {
    const auto pieces = static_cast<unsigned>(call_.notes->long_groups_and_pieces >> 32);
    const unsigned total = pieces + static_cast<unsigned>(call_.notes->rows_and_lists >> 32);
    if (number >= total || present_ == 0) return;
    const auto list_at = [&](unsigned at) ATOMSPAN_INLINED {
      if (at >= total) return row_list{0, 1, 0};
      return at < pieces ? call_.at<row_list>(plan_.pieces)[at] : call_.at<row_list>(plan_.lists)[at - pieces];
    };
    // Each load depends on the one before, so they are made a step ahead.
    row_list list = list_at(number);
    row_list next = list_at(number + step);
    unsigned rows[rows_in_flight];
    find_rows(rows, list, 0);
    for (; number < total; number += step) {
      const row_list after = list_at(number + 2 * step);
      gather(list, next, rows, number < pieces);
      list = next;
      next = after;
    }
  }

 private:
  ATOMSPAN_DEVICE index_t column(int j) const {
    return first_column_ + static_cast<unsigned>(j / together * together) * plan_.band_threads + j % together;
  }

  /// Of a column from the thread's first, which is the same for every thread.
  template <class Rows>
  ATOMSPAN_DEVICE index_t distance(const Rows& rows, int j) const {
    return j / together * rows.offset_of(together * plan_.band_threads) + rows.offset_of(j % together);
  }

  ATOMSPAN_DEVICE Number one_value(int j) const {
    Number found = rows_.scalar[0];
    ATOMSPAN_UNROLL
    for (int lane = 1; lane < Lanes; ++lane) found = column(j) % Lanes == lane ? rows_.scalar[lane] : found;
    return found;
  }

  ATOMSPAN_DEVICE void find_rows(unsigned (&rows)[rows_in_flight], row_list list, unsigned done) const {
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < rows_in_flight; ++i)
      rows[i] = list.count > 1 && done + i < list.count ? order_[list.first + done + i] : list.first;
  }

  /// `rows` has the list's first, and gets those of the next.
  ATOMSPAN_DEVICE void gather(row_list list, row_list next, unsigned (&rows)[rows_in_flight],
                              bool is_piece) const {
    Number* elements[columns];
    Number seen[columns] = {};
    Number* const first = is_piece ? rows_.out.data : rows_.out.at(list.target, first_column_);
    ATOMSPAN_UNROLL
    for (int j = 0; j < columns; ++j) {
      elements[j] = first + distance(rows_.out, j);
      if (!is_piece && (present_ >> j & 1U) != 0) seen[j] = detail::load_element(elements[j]);
    }

    own_tallies<Tally, columns> tallies;
    const bool has_values = rows_.values.data != nullptr;
    for (unsigned done = 0; done < list.count; done += rows_in_flight) {
      Number loaded[rows_in_flight][columns];
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < rows_in_flight; ++i) {
        const Number* const row = rows_.values.at(rows[i], first_column_);
        ATOMSPAN_UNROLL
        for (int j = 0; j < columns; ++j) {
          const bool loads = has_values && done + i < list.count && (present_ >> j & 1U) != 0;
          loaded[i][j] = loads ? row[distance(rows_.values, j)] : one_value(j);
        }
      }
      const bool is_last = done + rows_in_flight >= list.count;
      find_rows(rows, is_last ? next : list, is_last ? 0 : done + rows_in_flight);
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < rows_in_flight; ++i) {
        if (done + i < list.count) tallies.add(loaded[i]);
      }
    }

    unsigned due = present_;
    const index_t row_start = list.target * rows_.out.width;
    if (is_piece) {
      ATOMSPAN_UNROLL
      for (int j = 0; j < columns; ++j) {
        if ((due >> j & 1U) != 0 && tallies.try_add_to(j, rows_.sums, row_start + column(j))) due ^= 1U << j;
      }
    } else {
      due = detail::try_commit(elements, seen, due, [&](int j, Number& value) ATOMSPAN_INLINED {
        return tallies.try_apply(j, value);
      });
    }
    ATOMSPAN_NO_UNROLL
    for (int j = 0; due != 0; ++j, due >>= 1) {
      if ((due & 1U) == 0) continue;
      const listed_column<Number> terms{has_values ? rows_.values.at(0, column(j)) : nullptr,
                                        rows_.values.row_stride, one_value(j), order_, list};
      detail::gather_slowly(terms, is_piece ? nullptr : rows_.out.at(list.target, column(j)),
                            rows_.sums, row_start + column(j));
    }
  }

  const listed_rows<Tally, Lanes>& rows_;
  const group_plan& plan_;
  const call_state& call_;
  const unsigned* order_;
  index_t first_column_ = 0;
  unsigned present_ = 0;  // a bit for each of its columns that the row has
};

template <class Tally, int Lanes>
static __global__ void __launch_bounds__(summing_threads, 5)
    gather_lists(listed_rows<Tally, Lanes> rows, group_plan plan, call_state call) {
  const index_t thread = index_t{blockIdx.x} * summing_threads + threadIdx.x;
  const index_t number = thread / plan.row_threads;
  if (number >= plan.lists_at_once || call.notes->has_bad_index()) return;
  list_gatherer<Tally, Lanes>(rows, plan, call, thread % plan.row_threads)
      .run(static_cast<unsigned>(number), plan.lists_at_once);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
