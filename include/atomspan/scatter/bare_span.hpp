// How a job holds an array.
#pragma once

#include <atomspan/span/spans.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A span without the checks of its axes, which every kernel would otherwise compile and discard.
template <class T, int Rank>
class bare_span {
 public:
  bare_span() = default;
  ATOMSPAN_FUNCTION bare_span(T* data, const strided<Rank>& layout)
      : data_(data), layout_(layout) {}

  ATOMSPAN_FUNCTION T* data() const { return data_; }
  ATOMSPAN_FUNCTION const strided<Rank>& layout() const { return layout_; }
  ATOMSPAN_FUNCTION index_t extent(int axis) const { return layout_.extents.value[axis]; }
  ATOMSPAN_FUNCTION index_t stride(int axis) const { return layout_.steps.value[axis]; }
  ATOMSPAN_FUNCTION index_t size() const {
    return Rank == 1 ? extent(0) : layout_.extents.product();
  }
  ATOMSPAN_FUNCTION bool empty() const { return size() == 0; }

  ATOMSPAN_FUNCTION T& operator[](index_t i) const
    requires(Rank == 1)
  {
    return data_[i * stride(0)];
  }
  ATOMSPAN_FUNCTION T& operator()(index_t row, index_t column) const
    requires(Rank == 2)
  {
    return data_[row * stride(0) + column * stride(1)];
  }

  /// For walking all the elements.
  ATOMSPAN_FUNCTION auto whole() const {
    return view_access::make<strided_span<T, Rank, bounds::unchecked>>(data_, layout_);
  }

 private:
  T* data_ = nullptr;
  strided<Rank> layout_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
