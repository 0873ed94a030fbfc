// A scatter as one list of terms, each with the number of its element: narrow rows and vectors are
// taken apart.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>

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

  /// `no_bin` for a bad or dropped index, and for a bin that this list does not have.
  ATOMSPAN_DEVICE unsigned key_of(const call_state& call, Index index, term_place place) const {
    auto bin = static_cast<unsigned>(index);
    if (job_.is_batched() || first_bin_ != 0 || !is_key(static_cast<number_t<Index>>(index))) {
      const index_t in_all = detail::checked_bin(job_, call, index, place.update,
                                                 place.column == 0 && first_bin_ == 0);
      if (!within(in_all - first_bin_, bins_)) return no_bin<unsigned>;
      bin = static_cast<unsigned>(in_all - first_bin_);
    }
    return bin * static_cast<unsigned>(job_.width()) + place.column;
  }

  // Of the group that starts with the term `first`, at `place`. Only `count` of it are there.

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

  ATOMSPAN_DEVICE group<unsigned> keys_at(const call_state& call, term_place place,
                                          int count) const {
    Index indices[group_size] = {};
    term_place at = place;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i, at = next(at)) {
      if (i < count) indices[i] = job_.index(at.update);
    }
    group<unsigned> keys;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i, place = next(place))
      keys.item[i] = i < count ? key_of(call, indices[i], place) : no_bin<unsigned>;
    return keys;
  }

 private:
  Job job_;
  typename Job::inputs values_;
  index_t first_bin_;
  unsigned bins_;
  bool are_in_order_;  // the values' rows, as the updates are
};

}  // namespace ATOMSPAN_NAMESPACE::detail
