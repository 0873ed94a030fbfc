// A scatter as one list of terms, each with the number of its element: narrow rows and vectors are
// taken apart.
#pragma once

#include <atomspan/scatter/checked_bins.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A term's row and column.
struct term_place {
  index_t update;
  unsigned column;
};

/// Only the bins from `first_bin` on, `bins` of them, have keys. They have at most 2^31 elements.
template <class Job>
class term_list {
  using Number = typename Job::component;
  using Index = typename Job::index_type;

 public:
  using input = component_t<typename Job::input_type>;

  term_list(const Job& job, index_t first_bin, index_t bins)
      : job_(job),
        values_(job.values),
        first_bin_(first_bin),
        bins_(static_cast<unsigned>(bins)),
        are_in_order_(job.has_values_in_order()) {}

  /// Whether there is an index for each term, and a group of them is one load.
  ATOMSPAN_DEVICE bool has_plain_indices() const {
    return job_.width() == 1 && first_bin_ == 0 && !job_.is_batched() &&
           detail::starts_group(job_.indices.data(), job_.indices.stride(0));
  }
  /// The same for `count` terms, which may be of one batch among many.
  ATOMSPAN_DEVICE plain_run<Index> run_at(index_t first, unsigned count) const {
    const bool is_whole = job_.width() == 1 && first_bin_ == 0 && bins_ == job_.bins();
    return is_whole ? detail::plain_run_of(job_, first, count) : plain_run<Index>{};
  }
  ATOMSPAN_DEVICE bool has_plain_values() const {
    return !job_.is_scalar() && values_.is_linear && (!Job::has_rows || are_in_order_) &&
           detail::starts_group(values_.data, values_.step);
  }
  ATOMSPAN_DEVICE bool has_one_value() const { return Job::lanes == 1 && job_.is_scalar(); }
  ATOMSPAN_DEVICE Number one_value() const { return job_.scalar_component(0); }

  ATOMSPAN_DEVICE auto plain_indices(index_t first) const {
    return detail::load_whole_group(job_.indices.data() + first);
  }
  ATOMSPAN_DEVICE const input* plain_values(index_t first) const { return values_.data + first; }

  /// Whether a plain index is its own key.
  ATOMSPAN_DEVICE bool is_key(number_t<Index> index) const {
    return sizeof index == 4 ? static_cast<unsigned>(index) < bins_ : within(index, bins_);
  }

  ATOMSPAN_DEVICE term_place place_of(index_t term) const {
    return {term / job_.width(), static_cast<unsigned>(term % job_.width())};
  }
  /// The place so many terms on. Unlike `place_of`, it needs no 64-bit division.
  ATOMSPAN_DEVICE term_place after(term_place place, unsigned terms) const {
    const auto width = static_cast<unsigned>(job_.width());
    return {place.update + (place.column + terms) / width, (place.column + terms) % width};
  }

  ATOMSPAN_DEVICE term_place next(term_place place) const {
    return place.column + 1 == job_.width() ? term_place{place.update + 1, 0}
                                            : term_place{place.update, place.column + 1};
  }

  ATOMSPAN_DEVICE Number value_at(term_place place) const {
    return job_.is_scalar()
               ? job_.scalar_component(place.column)
               : converted<Number>(*values_.at(job_.value_row(place.update), place.column));
  }

  /// Of a group of plain indices, where some are not their own keys. `no_bin` is for a bad or
  /// dropped index, and for a bin that this list does not have.
  ATOMSPAN_DEVICE group<unsigned> mapped_keys(const call_state& call, index_t first) const {
    const group<index_t> bins =
        detail::checked_bins(job_.plain_keys(), call, updates_from(first), whole_group_bits);
    group<unsigned> keys;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) keys.item[i] = key_of(bins.item[i], 0);
    return keys;
  }

  /// Of the group that starts with the term `first`, at `place`. Only `count` of it are there.
  ATOMSPAN_DEVICE group<Number> values_at(index_t first, term_place place, int count) const {
    if (has_plain_values() && count == group_size)
      return converted_group<Number>(detail::load_whole_group(plain_values(first)));
    group<Number> values{};
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i, place = next(place)) {
      if (i < count) values.item[i] = value_at(place);
    }
    return values;
  }

  /// Of the same. A term past the last has `no_bin` too.
  ATOMSPAN_DEVICE group<unsigned> keys_at(const call_state& call, term_place place) const {
    group<index_t> updates;
    unsigned columns[group_size];
    unsigned reporting = 0;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i, place = next(place)) {
      updates.item[i] = place.update;
      columns[i] = place.column;
      reporting |= place.column == 0 && first_bin_ == 0 ? 1U << i : 0;
    }
    group<unsigned> keys;
    bool are_keys =
        !job_.is_batched() && first_bin_ == 0 && updates.item[group_size - 1] < job_.updates();
    if (are_keys) {
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) {
        const auto index = static_cast<number_t<Index>>(job_.indices[updates.item[i]]);
        are_keys &= is_key(index);
        keys.item[i] =
            static_cast<unsigned>(index) * static_cast<unsigned>(job_.width()) + columns[i];
      }
      if (are_keys) return keys;
    }
    const group<index_t> bins = detail::checked_bins(job_, call, updates, reporting);
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) keys.item[i] = key_of(bins.item[i], columns[i]);
    return keys;
  }

 private:
  ATOMSPAN_DEVICE unsigned key_of(index_t bin, unsigned column) const {
    return within(bin - first_bin_, bins_)
               ? static_cast<unsigned>(bin - first_bin_) * static_cast<unsigned>(job_.width()) +
                     column
               : no_bin<unsigned>;
  }

  Job job_;
  typename Job::inputs values_;
  index_t first_bin_;
  unsigned bins_;
  bool are_in_order_;  // the values' rows, as the updates are
};

}  // namespace ATOMSPAN_NAMESPACE::detail
