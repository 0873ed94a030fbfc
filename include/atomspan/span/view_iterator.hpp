// Walks any view in row-major order. It calls its operators by name, since operator syntax would
// search the namespace of the element type.
#pragma once

#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

template <class View>
class view_iterator {
  static constexpr int rank = View::rank;

 public:
  using value_type = typename View::value_type;
  using difference_type = index_t;

  constexpr view_iterator() = default;
  ATOMSPAN_FUNCTION constexpr view_iterator(const View& view, index_t count) : view_(view) {
    operator+=(count);
  }

  ATOMSPAN_FUNCTION constexpr decltype(auto) operator*() const {
    return view_.template element<bounds::unchecked>(at_, view_.layout_.offset(at_), true,
                                                     [] { return fault{}; });
  }
  ATOMSPAN_FUNCTION constexpr decltype(auto) operator[](index_t n) const {
    return view_iterator(*this).operator+=(n).operator*();
  }
  ATOMSPAN_FUNCTION constexpr typename View::element_type* operator->() const {
    return __builtin_addressof(operator*());
  }

  // Stepping carries from axis to axis, and needs no division.
  ATOMSPAN_FUNCTION constexpr view_iterator& operator++() {
    ++count_;
    bool carry = true;
    for (int axis = rank - 1; axis >= 0; --axis) {
      at_[axis] += carry ? 1 : 0;
      carry = axis > 0 && at_[axis] == view_.extent(axis);
      if (carry) at_[axis] = 0;
    }
    return *this;
  }

  ATOMSPAN_FUNCTION constexpr view_iterator& operator+=(index_t n) {
    if (n == 0) return *this;  // the only move within an empty view
    count_ += n;
    index_t rest = count_;
    for (int axis = rank - 1; axis > 0; --axis) {
      at_[axis] = rest % view_.extent(axis);
      rest /= view_.extent(axis);
    }
    at_[0] = rest;
    return *this;
  }

  ATOMSPAN_FUNCTION constexpr view_iterator& operator-=(index_t n) { return operator+=(-n); }
  ATOMSPAN_FUNCTION constexpr view_iterator& operator--() { return operator+=(-1); }
  ATOMSPAN_FUNCTION constexpr view_iterator operator++(int) {
    const view_iterator old = *this;
    operator++();
    return old;
  }
  ATOMSPAN_FUNCTION constexpr view_iterator operator--(int) {
    const view_iterator old = *this;
    operator--();
    return old;
  }

  ATOMSPAN_FUNCTION friend constexpr view_iterator operator+(view_iterator it, index_t n) {
    return it.operator+=(n);
  }
  ATOMSPAN_FUNCTION friend constexpr view_iterator operator+(index_t n, view_iterator it) {
    return it.operator+=(n);
  }
  ATOMSPAN_FUNCTION friend constexpr view_iterator operator-(view_iterator it, index_t n) {
    return it.operator-=(n);
  }
  ATOMSPAN_FUNCTION constexpr index_t operator-(const view_iterator& other) const {
    return count_ - other.count_;
  }

  // Spelled out because operator<=> needs a standard header, which device compilers lack.
  ATOMSPAN_FUNCTION constexpr bool operator==(const view_iterator& other) const {
    return count_ == other.count_;
  }
  ATOMSPAN_FUNCTION constexpr bool operator<(const view_iterator& other) const {
    return count_ < other.count_;
  }
  ATOMSPAN_FUNCTION constexpr bool operator>(const view_iterator& other) const {
    return count_ > other.count_;
  }
  ATOMSPAN_FUNCTION constexpr bool operator<=(const view_iterator& other) const {
    return count_ <= other.count_;
  }
  ATOMSPAN_FUNCTION constexpr bool operator>=(const view_iterator& other) const {
    return count_ >= other.count_;
  }

 private:
  View view_;
  per_axis<rank> at_;
  index_t count_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
