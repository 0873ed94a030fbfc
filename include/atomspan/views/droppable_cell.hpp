// An atomic element whose address is null after a bad index: an update is dropped, and a read gives
// T{}.
#pragma once

#include <atomspan/core/bits.hpp>
#include <atomspan/core/memory_model.hpp>

namespace ATOMSPAN_NAMESPACE::detail::exposed {

/// What a `device_atomic_ref` to a dropped element refers to, since it makes no checks of its own.
/// Nothing writes the one for a const T, so it reads as zero.
template <class T>
struct spare_cell {
  ATOMSPAN_FUNCTION static T* address() {
    alignas(16) static unsigned char bytes[sizeof(T) < 4 ? 4 : sizeof(T)];
    return reinterpret_cast<T*>(bytes);
  }
};

template <class Cell>
struct droppable_cell : Cell {
  using typename Cell::value_type;
  static constexpr bool may_be_dropped = true;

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
