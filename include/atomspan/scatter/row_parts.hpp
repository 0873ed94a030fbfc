// A kernel's threads over rows of any width, each with a few columns of one.
#pragma once

#include <atomspan/scatter/batches.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Neighbouring threads have neighbouring columns.
class row_parts {
 public:
  row_parts(index_t rows, index_t columns)
      : columns_(columns),
        threads_(std::max<index_t>(divided_up(columns, group_size), 1)),
        by_threads_(threads_),
        count_(rows * threads_) {}

  index_t size() const { return count_; }

  /// Calls visit(row, first column), spread over the grid.
  template <class Visit>
  ATOMSPAN_DEVICE void for_each(const Visit& visit) const {
    const index_t step = index_t{gridDim.x} * blockDim.x;
    for (index_t part = index_t{blockIdx.x} * blockDim.x + threadIdx.x; part < count_;
         part += step) {
      const index_t row = by_threads_.quotient_of(part);
      visit(row, part - row * threads_);
    }
  }

  /// Calls visit(i, column) for those of the part that the row has.
  template <class Visit>
  ATOMSPAN_DEVICE void for_columns(index_t first, const Visit& visit) const {
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      if (first + i * threads_ < columns_) visit(i, first + i * threads_);
    }
  }

 private:
  index_t columns_;
  index_t threads_;  // for each row
  divisor by_threads_;
  index_t count_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
