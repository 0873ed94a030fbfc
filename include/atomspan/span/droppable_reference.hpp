// A plain element whose address is null after a bad index: an update is dropped, and a read gives
// T{}.
#pragma once

#include <atomspan/core/bits.hpp>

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

}  // namespace ATOMSPAN_NAMESPACE::detail::exposed
