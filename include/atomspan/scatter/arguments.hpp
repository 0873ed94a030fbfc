// A scatter's arguments: their checks that need none of their memory, and the jobs made of them.
#pragma once

#include <atomspan/scatter/job.hpp>
#include <atomspan/scatter/overlap.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Op, class T>
concept scatters = lib::is_same_v<T, lib::remove_cv_t<T>> &&
                   (one_of<Op, assign_op> ? atomic_value<T> || atomic_vector<T>
                    : one_of<Op, mean_op> ? atomic_floating<T> || atomic_vector<T>
                    : one_of<T, bool>     ? bitwise<Op> || extremum<Op>
                                          : reduces<in_any_grouping<Op>, T>);

/// An axis that is not the values' innermost then makes batches, which are read in their order.
inline constexpr index_t never_outer_rows = largest_index;

template <class T, class Layout, bounds Bounds>
lib::integral_constant<bounds, Bounds> bounds_of(const view<T, Layout, Bounds>&);

/// What the kernels see of a T. One that is only copied is its bits.
template <class T, bool IsCopied>
struct scatter_number : number_of<T> {};
template <atomic_value T>
struct scatter_number<T, true> : number_of<word_t<T>> {};

/// A span, with its layout in a form that `any_layout` can refer to.
template <class T, int Rank>
struct held_array {
  held_array() = default;
  template <class Span>
  explicit held_array(const Span& span) : data(span.data()), layout(view_access::layout(span)) {}

  footprint memory() const { return {data, sizeof(T), layout}; }

  template <class Number>
  bare_span<Number, 2> as_rows(even_rows rows, index_t columns, index_t column_step) const {
    return {reinterpret_cast<Number*>(data == nullptr ? nullptr : data + rows.lowest),
            {{rows.count, columns}, {rows.step, column_step}}};
  }

  T* data = nullptr;
  strided<Rank> layout;
};

/// `Values` is a span, or the output's `value_type` for a scalar.
template <class Op, class Out, class Indices, class Values, bool HasPositions = false>
class scatter_arguments {
  using T = typename Out::value_type;
  using Index = typename Indices::value_type;
  static constexpr int rank = Out::rank;
  static constexpr bool has_scalar = one_of<Values, T>;
  using ValueSpan = lib::conditional_t<has_scalar, device_span<const T>, Values>;
  using Value = typename ValueSpan::value_type;

  static constexpr bool is_copied = one_of<Op, assign_op> && one_of<Value, T>;
  static constexpr bool lacks_format = !is_copied && (unknown_half<T> || unknown_half<Value>);
  static_assert(!lacks_format,
                "atomspan: scatter has a 16-bit float of unknown format; include "
                "<atomspan/half.hpp>, or specialise atomspan::enable_half<T> or "
                "atomspan::enable_bfloat16<T> as true");
  static_assert(
      lacks_format || scatters<Op, typename Out::element_type>,
      "atomspan: scatter needs an output of a number type without const, and an operation "
      "of op:: that suits the type; a 16-bit float of your own must opt in by "
      "atomspan::enable_half or atomspan::enable_bfloat16");
  static_assert((Indices::rank == 1 || Indices::rank == rank) && integer<Index>,
                "atomspan: scatter's indices are a span of integers, of rank 1 for whole slices or "
                "of the output's rank for single elements; convert or reshape them");
  static_assert(lacks_format || is_lossless<Value, T>(),
                "atomspan: scatter's values must convert to the output's type without loss; widen "
                "the output, or convert them first");
  static_assert(ValueSpan::rank <= rank,
                "atomspan: scatter's values have a higher rank than its output; reshape them");

  using Number = typename scatter_number<T, is_copied>::type;
  using Input = typename scatter_number<Value, is_copied>::type;
  using Keys = scatter_keys<Index, decltype(detail::bounds_of(std::declval<Out>()))::value, rank>;

 public:
  using job_type = scatter_job<Keys, Op, Number, Input>;
  static constexpr bool has_positions = HasPositions;

  scatter_arguments(const Out& out, const Indices& indices, const Values& values,
                    scatter_options options)
      : out_(out), indices_(indices), options_(options) {
    if constexpr (has_scalar) {
      scalar_ = detail::bit_cast<Number>(values);
    } else {
      values_ = held_array<const Value, ValueSpan::rank>(values);
    }
  }

  template <class Positions>
  void add_positions(const Positions& positions) {
    static_assert(one_of<typename Positions::element_type, lib::int64_t, long long> &&
                      Positions::rank == rank,
                  "atomspan: scatter's positions are a writable span of std::int64_t, shaped like "
                  "its output");
    positions_.data = reinterpret_cast<lib::int64_t*>(positions.data());
    positions_.layout = view_access::layout(positions);
    const any_layout given = positions_.layout;
    const any_layout wanted = out_.layout;
    if (!std::equal(given.extents.begin(), given.extents.end(), wanted.extents.begin())) {
      raise<shape_error>(("atomspan: scatter's positions have shape " + shape_text(given.extents) +
                          ", but its output has " + shape_text(wanted.extents))
                             .c_str());
    }
  }

  bool clears() const { return keeps_old_values<job_type> && (options_.replace || HasPositions); }

  /// They refer to this object, and must not outlive it.
  scatter_footprints footprints() const {
    return {out_.memory(), indices_.memory(), values_.memory(), positions_.memory()};
  }

  /// Throws for a bad axis or shape.
  job_type job(index_t shortest_outer_row = never_outer_rows) const {
    return job_for(shape({}, shortest_outer_row));
  }

  /// The positions may keep apart axes that the other arrays would join, so they have their own
  /// job.
  std::pair<job_type, position_map<rank>> job_with_positions() const {
    const scatter_shape<rank> made = shape(positions_.layout, never_outer_rows);
    return {job_for(made),
            {{positions_.data, positions_.layout},
             made.form(of_positions),
             made.form(of_place),
             made.bins.steps[of_positions],
             made.row.steps[of_positions]}};
  }

 private:
  scatter_shape<rank> shape(any_layout positions, index_t shortest_outer_row) const {
    return {{out_.layout, indices_.layout, has_scalar ? any_layout() : values_.layout, positions},
            options_.axis,
            shortest_outer_row};
  }

  job_type job_for(const scatter_shape<rank>& made) const {
    const index_t updates = made.updates();
    even_rows bins{0, made.bins.steps[of_out], made.bins.extent};
    even_rows rows{0, made.step(of_values), updates};
    batch_map<rank> batches;
    if (rank > 1 && made.is_batched()) {
      if (bins.count != 0) bins = made.rows(of_out);
      rows = made.rows(of_values);
      batches = {
          made.counted_axes(),        made.form(of_indices),
          made.form(of_values, rows), made.form(of_out, bins),
          made.form(of_repeat),       made.bins.steps[of_out] / std::max<index_t>(bins.step, 1)};
    }
    const bare_span<const Index, 1> indices(indices_.data, {{updates}, {made.step(of_indices)}});
    const scatter_axis& row = made.row;
    // One column has no step, and is best taken for dense.
    const auto step = [&](operand of) { return row.extent == 1 ? 1 : row.steps[of]; };
    return {{indices, made.bins.extent, made.indexed, batches},
            out_.template as_rows<Number>(bins, row.extent, step(of_out)),
            values_.template as_rows<const Input>(rows, row.extent, step(of_values)),
            scalar_,
            made.has_outer_row};
  }

  held_array<T, rank> out_;
  held_array<const Index, Indices::rank> indices_;
  held_array<const Value, ValueSpan::rank> values_;
  held_array<lib::int64_t, rank> positions_;
  Number scalar_{};
  scatter_options options_;
};

template <class Op, class Out, class Indices, class Values>
scatter_arguments<Op, Out, Indices, Values> arguments_of(const Out& out, const Indices& indices,
                                                         const Values& values,
                                                         scatter_options options = {}) {
  return {out, indices, values, options};
}

template <class Op, class Out, class Positions, class Indices, class Values>
auto arguments_with_positions(const Out& out, const Positions& positions, const Indices& indices,
                              const Values& values, scatter_options options = {}) {
  scatter_arguments<Op, Out, Indices, Values, true> made(out, indices, values, options);
  made.add_positions(positions);
  return made;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
