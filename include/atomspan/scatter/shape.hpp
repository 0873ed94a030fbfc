// Broadcasts a scatter's arrays, and sorts their axes into one row and the axes of the updates.
#pragma once

#include <array>
#include <cstdlib>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <atomspan/core/errors.hpp>
#include <atomspan/scatter/batches.hpp>
#include <atomspan/span/shape_text.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// What moves along an axis.
enum operand : unsigned char {
  of_out,
  of_indices,
  of_values,
  of_positions,
  of_place,   ///< the position along the indexed axis
  of_repeat,  ///< it moves where the index does not
  operands,
};

struct scatter_axis {
  index_t extent = 1;
  index_t steps[operands] = {};
};

/// An array's layout, of any rank. A scalar has none.
struct any_layout {
  any_layout() = default;
  template <int Rank>
  any_layout(const strided<Rank>& layout)
      : extents(layout.extents.value), steps(layout.steps.value) {}

  std::span<const index_t> extents;
  std::span<const index_t> steps;
};

struct scatter_layouts {
  any_layout out;
  any_layout indices;
  any_layout values;
  any_layout positions;
};

/// An array's own axis, or one of extent 1 for a negative number. Along such an axis it stays.
inline std::pair<index_t, index_t> extent_and_step(any_layout array, index_t axis) {
  if (!within(axis, std::ssize(array.extents))) return {1, 0};
  const index_t extent = array.extents.data()[axis];
  return {extent, extent == 1 ? 0 : array.steps.data()[axis]};
}

/// Gives each of the output's axes the extent of the updates, and the step of each array.
inline void broadcast(const scatter_layouts& arrays, int indexed, std::span<scatter_axis> axes) {
  const index_t rank = std::ssize(axes);
  const bool picks_slices = arrays.indices.extents.size() == 1;
  const char* misfit = nullptr;
  for (index_t axis = 0; scatter_axis& made : axes) {
    const auto [size, out_step] = extent_and_step(arrays.out, axis);
    const auto [indices, index_step] =
        extent_and_step(arrays.indices, picks_slices ? axis - indexed : axis);
    const auto [values, value_step] =
        extent_and_step(arrays.values, axis - rank + std::ssize(arrays.values.extents));
    const index_t position_step = extent_and_step(arrays.positions, axis).second;
    if (axis++ == indexed) {
      made = {picks_slices || indices != 1 ? indices : values, {0, index_step, value_step, 0, 1}};
    } else {
      made = {size, {out_step, index_step, value_step, position_step, 0}};
    }
    if (values != 1 && values != made.extent) misfit = "values";
    if (indices != 1 && indices != made.extent) misfit = "indices";
  }
  if (misfit == nullptr) return;
  std::vector<index_t> wanted;
  for (const scatter_axis& each : axes) wanted.push_back(each.extent);
  raise<shape_error>((std::string("atomspan: scatter cannot broadcast its ") + misfit + " to " +
                      shape_text(wanted) + ": the output has shape " +
                      shape_text(arrays.out.extents) + ", the indices " +
                      shape_text(arrays.indices.extents) + " and the values " +
                      shape_text(arrays.values.extents) + ", along axis " + std::to_string(indexed))
                         .c_str());
}

/// Puts the axes in the order of the values' memory, and joins those that are one in every array.
/// Returns how many are left. The indexed one always is.
inline std::size_t join_axes(std::span<scatter_axis> axes) {
  const auto distance = [](const scatter_axis& axis) { return std::abs(axis.steps[of_values]); };
  std::size_t count = 0;
  bool has_order = true;
  for (const scatter_axis& each : axes) {
    if (each.extent == 1 && each.steps[of_place] == 0) continue;
    has_order = has_order && distance(each) != 0;
    axes[count++] = each;
  }
  for (std::size_t next = 1; has_order && next < count; ++next) {
    for (std::size_t i = next; i > 0 && distance(axes[i - 1]) < distance(axes[i]); --i)
      std::swap(axes[i - 1], axes[i]);
  }
  std::size_t last = 0;
  for (const scatter_axis& inner : axes.subspan(1, count - 1)) {
    bool joins = inner.steps[of_place] == 0;
    for (int i = 0; i < operands; ++i)
      joins = joins && axes[last].steps[i] == inner.steps[i] * inner.extent;
    const index_t outer = joins ? axes[last].extent : 1;
    last += joins ? 0 : 1;
    axes[last] = inner;
    axes[last].extent *= outer;
  }
  return last + 1;
}

/// The axis that is to be the row, or none past the end. It is one that the indices do not vary
/// along. One that is not the innermost must be `shortest_outer_row` long.
inline std::size_t choose_row(std::span<const scatter_axis> axes, index_t shortest_outer_row) {
  std::size_t row = axes.size();
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].steps[of_indices] != 0 || axes[i].steps[of_place] != 0) continue;
    // An empty row leaves the indices to be checked.
    if (axes[i].extent == 0) return i;
    if (i + 1 == axes.size() || axes[i].extent >= shortest_outer_row) row = i;
  }
  return row;
}

/// Rows at even distances that include all of an array's.
struct even_rows {
  index_t lowest = 0;
  index_t step = 0;
  index_t count = 1;
};

template <int Rank>
class scatter_shape {
 public:
  /// Throws for a bad axis or shape.
  scatter_shape(const scatter_layouts& arrays, index_t given_axis, index_t shortest_outer_row) {
    const axis_position found = resolve<bounds::wraparound>(given_axis, Rank);
    if (!found.valid) raise({fault_kind::axis, Rank, given_axis});
    indexed = static_cast<int>(found.at);
    const auto [extent, step] = extent_and_step(arrays.out, indexed);
    bins = {extent, {step, 0, 0, extent_and_step(arrays.positions, indexed).second}};

    broadcast(arrays, indexed, axes_);
    count_ = join_axes(axes_);
    const std::size_t taken = choose_row(axes(), shortest_outer_row);
    if (taken < count_) {
      row = axes_[taken];
      has_outer_row = taken + 1 < count_;
    }
    const std::size_t all = std::exchange(count_, 0);
    for (std::size_t i = 0; i < all; ++i) {
      scatter_axis each = axes_[i];
      each.steps[of_repeat] = each.steps[of_indices] == 0 && each.steps[of_place] == 0 ? 1 : 0;
      if (i != taken && (row.extent != 0 || each.steps[of_repeat] == 0)) axes_[count_++] = each;
    }
  }

  bool is_batched() const { return count_ > 1; }

  /// An array's step along the indexed axis, for a shape without batches.
  index_t step(operand of) const { return axes_[0].steps[of]; }

  index_t updates() const {
    index_t total = 1;
    for (const scatter_axis& each : axes()) {
      if (__builtin_mul_overflow(total, each.extent, &total)) raise({fault_kind::overflow});
    }
    return total;
  }

  even_rows rows(operand of) const {
    even_rows made;
    index_t reach = 0;
    const auto include = [&](const scatter_axis& axis) {
      const index_t length = std::max<index_t>(axis.extent - 1, 0) * axis.steps[of];
      made.lowest += std::min<index_t>(length, 0);
      made.step = std::gcd(made.step, axis.steps[of]);
      reach += std::abs(length);
    };
    include(bins);
    for (const scatter_axis& each : axes()) include(each);
    if (made.step != 0) made.count += reach / made.step;
    return made;
  }

  update_axes<Rank> counted_axes() const {
    update_axes<Rank> made;
    made.count = static_cast<int>(count_);
    for (std::size_t i = 0; i + 1 < count_; ++i)
      made.extents[i] = divisor(std::max<index_t>(axes_[count_ - 1 - i].extent, 1));
    return made;
  }

  /// An update's offset from the lowest of some rows, in their steps.
  linear_form<Rank> form(operand of, even_rows in = {0, 1}) const {
    const index_t unit = std::max<index_t>(in.step, 1);
    linear_form<Rank> made{-in.lowest / unit, {}};
    index_t whole = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const scatter_axis& axis = axes_[count_ - 1 - i];
      made.weights.value[i] = axis.steps[of] / unit - whole;
      whole = axis.steps[of] / unit * axis.extent;
    }
    return made;
  }

  int indexed = 0;
  scatter_axis bins;  // the indexed axis, as the output and the positions have it
  scatter_axis row;
  bool has_outer_row = false;

 private:
  std::span<const scatter_axis> axes() const { return {axes_.data(), count_}; }

  std::array<scatter_axis, static_cast<unsigned>(Rank)> axes_;  // of the updates, outermost first
  std::size_t count_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
