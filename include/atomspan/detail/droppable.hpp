// Elements of a watched view. After a bad index the address is null: an update is dropped, and a
// read gives T{}.
#pragma once

#include <atomspan/detail/bits.hpp>
#include <atomspan/detail/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

template <class T>
class droppable_reference {
  using value_type = lib::remove_cv_t<T>;

  ATOMSPAN_CALLS_USER_CODE
  template <class Change>
  ATOMSPAN_FUNCTION const droppable_reference& change(const Change& apply) const {
    if (address_ != nullptr) apply(*address_);
    return *this;
  }

 public:
  ATOMSPAN_FUNCTION explicit droppable_reference(T* address) : address_(address) {}
  droppable_reference(const droppable_reference&) = default;

  ATOMSPAN_FUNCTION operator value_type() const {
    return address_ != nullptr ? *address_ : value_type{};
  }

  // Like a reference, assigning changes the element.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  ATOMSPAN_FUNCTION const droppable_reference& operator=(const droppable_reference& other) const {
    return *this = static_cast<value_type>(other);
  }
  // clang-format off
  ATOMSPAN_FUNCTION auto& operator=(const value_type& v) const { return change([&](T& x) { x = v; }); }
  ATOMSPAN_FUNCTION auto& operator+=(const value_type& v) const { return change([&](T& x) { x += v; }); }
  ATOMSPAN_FUNCTION auto& operator-=(const value_type& v) const { return change([&](T& x) { x -= v; }); }
  ATOMSPAN_FUNCTION auto& operator*=(const value_type& v) const { return change([&](T& x) { x *= v; }); }
  ATOMSPAN_FUNCTION auto& operator/=(const value_type& v) const { return change([&](T& x) { x /= v; }); }
  ATOMSPAN_FUNCTION auto& operator%=(const value_type& v) const { return change([&](T& x) { x %= v; }); }
  ATOMSPAN_FUNCTION auto& operator&=(const value_type& v) const { return change([&](T& x) { x &= v; }); }
  ATOMSPAN_FUNCTION auto& operator|=(const value_type& v) const { return change([&](T& x) { x |= v; }); }
  ATOMSPAN_FUNCTION auto& operator^=(const value_type& v) const { return change([&](T& x) { x ^= v; }); }
  ATOMSPAN_FUNCTION auto& operator<<=(int count) const { return change([&](T& x) { x <<= count; }); }
  ATOMSPAN_FUNCTION auto& operator>>=(int count) const { return change([&](T& x) { x >>= count; }); }
  ATOMSPAN_FUNCTION auto& operator++() const { return change([](T& x) { ++x; }); }
  ATOMSPAN_FUNCTION auto& operator--() const { return change([](T& x) { --x; }); }
  ATOMSPAN_FUNCTION value_type operator++(int) const { const value_type old = *this; operator++(); return old; }
  ATOMSPAN_FUNCTION value_type operator--(int) const { const value_type old = *this; operator--(); return old; }
  // clang-format on

 private:
  T* address_;
};

template <class Cell>
struct droppable_cell : Cell {
  using typename Cell::value_type;

  ATOMSPAN_FUNCTION bool dropped() const { return this->address == nullptr; }

  ATOMSPAN_FUNCTION value_type load(memory_order order) const {
    return dropped() ? value_type{} : Cell::load(order);
  }

  ATOMSPAN_FUNCTION void store(const value_type& value, memory_order order) const {
    if (!dropped()) Cell::store(value, order);
  }

  /// A dropped cell acts as one that holds T{}, so the caller's loop ends.
  ATOMSPAN_FUNCTION bool compare_exchange(value_type& expected, const value_type& desired,
                                          memory_order order) const {
    if (!dropped()) return Cell::compare_exchange(expected, desired, order);
    const bool matched = detail::to_word(expected) == detail::to_word(value_type{});
    expected = value_type{};
    return matched;
  }

  ATOMSPAN_FUNCTION void wait(const value_type& old, memory_order order) const {
    if (!dropped()) Cell::wait(old, order);
  }

  template <result Result, class Op, class Number>
  ATOMSPAN_FUNCTION Number apply(Op op, Number operand, memory_order order) const {
    return dropped() ? Number{} : Cell::template apply<Result>(op, operand, order);
  }

  template <class Op, class Word>
  ATOMSPAN_FUNCTION Word replace(const Op& op, Word operand, memory_order order) const {
    return dropped() ? detail::to_word(value_type{}) : Cell::replace(op, operand, order);
  }
};

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
