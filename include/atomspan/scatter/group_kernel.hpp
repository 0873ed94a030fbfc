// Adds up each list of rows in registers. A whole group is then committed, and a piece of a long
// one goes to the slab.
#pragma once

#include <atomspan/scatter/own_tallies.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// One column of a list's rows.
template <class Number, class Input>
struct listed_column {
  ATOMSPAN_DEVICE Number operator[](unsigned i) const {
    return converted<Number>(first[order[list.first + i] * row_stride]);
  }

  const Input* first;  // in row 0
  index_t row_stride;
  const unsigned* order;
  row_list list;
};

/// The slow way that always works: into `element`, or if that is null, into the slab's `cell`.
template <class Tally, class Number, class Input>
ATOMSPAN_RARE_DEVICE void gather_slowly(listed_column<Number, Input> column, Number* element,
                                        slab<Tally> sums, index_t cell) {
  if constexpr (Tally::is_exact) {
    lib::int64_t words[Tally::most_words] = {};
    int kinds = 0;
    int first = Tally::most_words - 1;
    int last = 0;
    ATOMSPAN_NO_UNROLL
    for (unsigned i = 0; i < column.list.count; ++i) {
      const split_float<Number> split(column[i]);
      if (split.position == split.special) {
        kinds |= split.kinds();
        continue;
      }
      for_each_piece(split.significand, split.position,
                     [&](int plane, lib::int64_t digit) ATOMSPAN_INLINED {
                       words[plane] += digit;
                       first = lesser(first, plane);
                       last = greater(last, plane);
                     });
    }
    if (element != nullptr) {
      commit_digits<Tally>(element, sum_words<const lib::int64_t>{words + first, 1},
                           {32 * first, greater(last + 1 - first, 0)}, kinds, column.list.count);
      return;
    }
    ATOMSPAN_NO_UNROLL
    for (int plane = first; plane <= last; ++plane) sums.add(cell, words[plane], 32 * plane);
    if (first <= last) sums.mark(32 * first, 32 * last);
    sums.add_specials(cell, kinds);
  } else {
    using Reducer = typename Tally::reducer;
    auto state = Tally::blank();
    ATOMSPAN_NO_UNROLL
    for (unsigned i = 0; i < column.list.count; ++i)
      state = Reducer::combine(state, Reducer::lift(column[i]));
    detail::commit_apart<Reducer>(element, state);
  }
}

template <class Tally, class Input, int Lanes>
struct listed_rows {
  using tally = Tally;
  using input = Input;

  component_rows<typename Tally::number, Lanes> out;
  component_rows<const Input, Lanes> values;
  slab<Tally> sums;
};

/// With `InGroups`, a thread's columns are neighbours and one load, and the values' rows follow
/// each other within 4 GiB. Without, neighbouring threads have neighbouring columns, or pairs of
/// them, which serves any width and strides.
template <class Listed, bool InGroups>
class list_gatherer {
  using Tally = typename Listed::tally;
  using Input = typename Listed::input;
  using Number = typename Tally::number;
  static constexpr int columns = own_columns<Number>;
  static constexpr int together = InGroups ? columns : (sizeof(Number) == 2 ? 2 : 1);
  static constexpr unsigned rows_in_flight = InGroups ? largest_batch : 4;

  template <class T>
  using packed = whole_group<T, columns>;
  /// What a load gives. It is taken apart only when it is used, or it would be waited for at once.
  template <class T>
  using part_of = lib::conditional_t<InGroups, packed<T>, typename packed<T>::numbers>;
  using own_part = part_of<Number>;
  /// Whether there are registers to load a batch while the one before is added.
  static constexpr bool loads_first = InGroups && sizeof(part_of<Input>) * rows_in_flight <= 64;

 public:
  ATOMSPAN_DEVICE list_gatherer(const Listed& rows, const group_plan& plan, const call_state& call,
                                unsigned own)
      : rows_(rows),
        plan_(plan),
        call_(call),
        early_(call.notes->early_lists),
        total_(call.notes->unless_stopped(
            early_ + static_cast<unsigned>(call.notes->rows_and_lists >> 32))) {
    const unsigned lane = own % plan.band_threads;
    first_column_ = index_t{own - lane} * columns + lane * together;
    values_ = rows.values.at(0, first_column_);
    ATOMSPAN_UNROLL
    for (int j = 0; j < columns; ++j) present_ |= column(j) < rows.out.width ? 1U << j : 0;
  }

  /// Each turn adds a batch of rows and loads the next, which may be of the next list. So those
  /// loads are under way while a list is committed.
  ATOMSPAN_DEVICE void run(unsigned number) const {
    if (number >= total_ || present_ == 0) return;
    row_list list{0, 0, 0};
    row_list next = list_at(number);
    row_list after = list_at(number + plan_.lists_at_once);
    unsigned rows[rows_in_flight] = {};
    find_rows(rows, next.first);
    own_tallies<Tally, columns> tallies;
    part_of<Input> loaded[rows_in_flight] = {};
    own_part seen{};
    for (unsigned done = 0;;) {
      part_of<Input> batch[rows_in_flight];
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < rows_in_flight; ++i) batch[i] = loaded[i];
      const unsigned count = list.count - done;
      if constexpr (!loads_first) add(tallies, batch, count);
      done += rows_in_flight;
      const bool has_ended = done >= list.count;
      const row_list ended = list;
      const own_part ended_seen = seen;
      if (has_ended) {
        list = next;
        done = 0;
        number += plan_.lists_at_once;
        next = number < total_ ? after : row_list{};
      }
      for_batch<rows_in_flight>(list.count - done, [&](unsigned i) ATOMSPAN_INLINED {
        loaded[i] = load_values(rows[i]);
      });
      // These are made in every turn, since a value that a branch may keep is waited for at once.
      const bool is_last = done + rows_in_flight >= list.count;
      find_rows(rows, is_last ? next.first : list.first + done + rows_in_flight);
      after = list_at(number + plan_.lists_at_once);
      if constexpr (loads_first) add(tallies, batch, count);
      if (!has_ended) continue;
      if (!Tally::averages && list.count != 0 && list.target >= 0) seen = load_output(list.target);
      if (ended.count != 0) finish(ended, tallies, ended_seen);
      if (list.count == 0) return;
      tallies.clear();
    }
  }

 private:
  ATOMSPAN_DEVICE static void add(own_tallies<Tally, columns>& tallies,
                                  const part_of<Input> (&batch)[rows_in_flight], unsigned count) {
    tallies.add_batch(batch, count, [](const part_of<Input>& part, int j) ATOMSPAN_INLINED {
      return converted<Number>(detail::bit_cast<typename packed<Input>::numbers>(part).item[j]);
    });
  }

  /// The longest come first. Past the end, it gives the last.
  ATOMSPAN_DEVICE row_list list_at(unsigned number) const {
    number = number < total_ ? number : total_ - 1;
    return *(number < early_ ? call_.at<row_list>(plan_.early_lists) + number
                             : call_.at<row_list>(plan_.lists) + (number - early_));
  }

  /// Those past the list's end are not used, and the order has room for them.
  ATOMSPAN_DEVICE void find_rows(unsigned (&rows)[rows_in_flight], unsigned first) const {
    const unsigned* const order = call_.at<unsigned>(plan_.order) + first;
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < rows_in_flight; ++i) rows[i] = order[i];
  }

  ATOMSPAN_DEVICE index_t column(int j) const {
    return first_column_ + static_cast<unsigned>(j / together * together) * plan_.band_threads +
           j % together;
  }
  ATOMSPAN_DEVICE bool has_column(int j) const { return (present_ >> j & 1U) != 0; }

  /// Of a column from the thread's first, which is the same for every thread.
  template <class Rows>
  ATOMSPAN_DEVICE index_t distance(const Rows& rows, int j) const {
    return j / together * rows.offset_of(together * plan_.band_threads) +
           rows.offset_of(j % together);
  }

  ATOMSPAN_DEVICE part_of<Input> load_values(unsigned row) const {
    part_of<Input> loaded{};
    if constexpr (InGroups) {
      const auto bytes = static_cast<unsigned>(rows_.values.row_stride * index_t{sizeof(Input)});
      loaded = *reinterpret_cast<const packed<Input>*>(reinterpret_cast<const char*>(values_) +
                                                       lib::uint64_t{row} * bytes);
    } else {
      const Input* const first = values_ + row * rows_.values.row_stride;
      ATOMSPAN_UNROLL
      for (int j = 0; j < columns; ++j) {
        if (has_column(j)) loaded.item[j] = first[distance(rows_.values, j)];
      }
    }
    return loaded;
  }

  ATOMSPAN_DEVICE own_part load_output(index_t bin) const {
    Number* const first = rows_.out.at(bin, first_column_);
    own_part loaded{};
    if constexpr (InGroups) {
      loaded = packed<Number>::load(first);
    } else {
      ATOMSPAN_UNROLL
      for (int j = 0; j < columns; ++j) {
        if (has_column(j)) loaded.item[j] = detail::load_element(first + distance(rows_.out, j));
      }
    }
    return loaded;
  }

  ATOMSPAN_DEVICE void store_output(index_t bin, const own_part& made) const {
    Number* const first = rows_.out.at(bin, first_column_);
    if constexpr (InGroups) {
      *reinterpret_cast<own_part*>(first) = made;
    } else {
      ATOMSPAN_UNROLL
      for (int j = 0; j < columns; ++j) {
        if (has_column(j)) first[distance(rows_.out, j)] = made.item[j];
      }
    }
  }

  ATOMSPAN_DEVICE void finish(row_list list, const own_tallies<Tally, columns>& tallies,
                              own_part seen) const {
    const bool is_piece = list.target < 0;
    const auto cell_of = [&](int j) ATOMSPAN_INLINED {
      const index_t width = rows_.out.width;
      return ~list.target * width + (InGroups ? (j * width + first_column_) / columns : column(j));
    };
    const auto change = [&](Number(&values)[columns], unsigned asked)
                            ATOMSPAN_INLINED { return tallies.apply(values, asked, list.count); };
    unsigned due = 0;
    if (is_piece) {
      due = tallies.try_add_to(rows_.sums, present_, cell_of);
    } else if constexpr (Tally::averages) {
      typename packed<Number>::numbers means{};
      due = change(means.item, present_) == 0 ? 0 : present_;
      if (due == 0) store_output(list.target, detail::bit_cast<own_part>(means));
    } else if constexpr (InGroups) {
      due = seen.try_commit(rows_.out.at(list.target, first_column_), change);
    } else {
      Number* elements[columns];
      ATOMSPAN_UNROLL
      for (int j = 0; j < columns; ++j)
        elements[j] = rows_.out.at(list.target, first_column_) + distance(rows_.out, j);
      due = detail::try_commit(elements, seen.item, present_, change);
    }
    ATOMSPAN_NO_UNROLL
    for (int j = 0; due != 0; ++j, due >>= 1) {
      if ((due & 1U) == 0) continue;
      const listed_column<Number, Input> terms{rows_.values.at(0, column(j)),
                                               rows_.values.row_stride,
                                               call_.at<unsigned>(plan_.order), list};
      detail::gather_slowly(terms, is_piece ? nullptr : rows_.out.at(list.target, column(j)),
                            rows_.sums, is_piece ? cell_of(j) : 0);
    }
  }

  const Listed& rows_;
  const group_plan& plan_;
  const call_state& call_;
  unsigned early_;
  unsigned total_;
  index_t first_column_ = 0;
  const Input* values_ = nullptr;  // its first column, in row 0
  unsigned present_ = 0;           // a bit for each of its columns that the row has
};

template <class Listed, bool InGroups>
static __global__ void __launch_bounds__(summing_threads, resident_summers / summing_threads)
    gather_lists(Listed rows, group_plan plan, call_state call) {
  platform::follow_last_kernel();
  const unsigned thread = blockIdx.x * summing_threads + threadIdx.x;
  if (thread / plan.row_threads >= plan.lists_at_once) return;
  list_gatherer<Listed, InGroups>(rows, plan, call, thread % plan.row_threads)
      .run(thread / plan.row_threads);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
