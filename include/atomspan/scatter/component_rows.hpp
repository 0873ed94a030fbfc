// How the strategies that gather see the output and the values.
#pragma once

#include <atomspan/core/bits.hpp>
#include <atomspan/scatter/bare_span.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Rows in which each lane of a vector is a column of its own.
template <class Component, int Lanes>
struct component_rows {
  template <class Number>
  ATOMSPAN_FUNCTION explicit component_rows(const bare_span<Number, 2>& rows)
      : data(reinterpret_cast<Component*>(rows.data())),
        row_stride(rows.stride(0) * Lanes),
        column_stride(rows.stride(1) * Lanes),
        width(rows.extent(1) * Lanes),
        step(rows.extent(1) == 1 && Lanes == 1 ? row_stride : 1),
        is_linear(width == 1 ||
                  (row_stride == width && (width == Lanes || column_stride == Lanes))) {}

  ATOMSPAN_FUNCTION index_t offset_of(index_t column) const {
    return Lanes == 1 ? column * column_stride : column / Lanes * column_stride + column % Lanes;
  }
  ATOMSPAN_FUNCTION Component* at(index_t row, index_t column) const {
    return data + row * row_stride + offset_of(column);
  }
  /// Counting row by row, where a `Position` holds the width too.
  template <class Position>
  ATOMSPAN_FUNCTION Component* at(Position position) const {
    const auto columns = static_cast<Position>(width);
    return is_linear ? data + position * step : at(position / columns, position % columns);
  }

  /// Whether every row is made of aligned groups of that many.
  bool has_whole_groups(int count) const {
    return width % count == 0 && row_stride % count == 0 &&
           (column_stride == Lanes || width == Lanes) &&
           misalignment(data, static_cast<unsigned>(count) * unsigned{sizeof(Component)}) == 0;
  }

  Component* data;
  index_t row_stride;
  index_t column_stride;
  index_t width;
  index_t step;  // between positions, if it is linear
  bool is_linear;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
