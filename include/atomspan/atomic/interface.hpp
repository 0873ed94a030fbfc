// The members of an atomic reference, written once over any cell.
#pragma once

#include <atomspan/atomic/cell.hpp>
#include <atomspan/atomic/operand.hpp>
#include <atomspan/atomic/order_argument.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Marks the parts that a cell is built from, in place.
struct of_cell {};

namespace exposed {
template <class Cell, memory_order Order>
class atomic_interface {
  using element = typename Cell::element_type;
  using T = typename Cell::value_type;

  static constexpr bool whole = atomic_value<element>;
  static constexpr bool writable = !lib::is_const_v<element>;
  static constexpr bool replaceable = writable && whole;
  static constexpr bool integral = writable && atomic_integer<element>;
  static constexpr bool countable = integral && unsigned_integer<T>;
  static constexpr bool real = writable && atomic_floating<element>;
  static constexpr bool number = integral || real;
  static constexpr bool steppable = integral || (writable && object_pointer<T>);
  static constexpr bool scalar = steppable || real;
  static constexpr bool vector = writable && atomic_vector<element>;

  static constexpr memory_order reading = for_read(Order);
  static constexpr memory_order writing = for_write(Order);

 public:
  using value_type = T;
  using difference_type = lib::conditional_t<lib::is_pointer_v<T>, lib::ptrdiff_t, T>;

  static constexpr bool is_always_lock_free = !whole || sizeof(T) <= 8;
  static constexpr lib::size_t required_alignment = alignof(T);

 private:
  using operand = operand_t<T>;
  using step = operand_t<difference_type>;

 public:
  template <class... Parts>
  ATOMSPAN_FUNCTION constexpr explicit atomic_interface(of_cell /*tag*/, Parts... parts)
      : cell_{parts...} {}
  atomic_interface(const atomic_interface&) = default;
  atomic_interface& operator=(const atomic_interface&) = delete;

  ATOMSPAN_FUNCTION constexpr element* address() const { return cell_.pointer(); }

  /// Whether the calling target does `op` in global memory with no loop.
  template <class Op>
  ATOMSPAN_FUNCTION static bool is_native(Op /*op*/) {
    constexpr bool pointer_op = scalar && (one_of<Op, add_op> || extremum<Op>);
    if constexpr (one_of<Op, exchange_op> ? replaceable : number || vector || pointer_op) {
      return Cell::template is_native<Op>();
    } else {
      return false;
    }
  }

  // The whole value.

  ATOMSPAN_FUNCTION T load(read_order order = reading) const
    requires whole
  {
    return cell_.load(order.value);
  }
  ATOMSPAN_FUNCTION operator T() const
    requires whole
  {
    return load();
  }

  ATOMSPAN_FUNCTION void store(operand value, write_order order = writing) const
    requires replaceable
  {
    cell_.store(value, order.value);
  }
  ATOMSPAN_FUNCTION T operator=(operand value) const
    requires replaceable
  {
    store(value);
    return value;
  }

  ATOMSPAN_FUNCTION T exchange(operand value, update_order order = Order) const
    requires replaceable
  {
    return detail::bit_cast<T>(
        cell_.replace(exchange_op{}, detail::to_word<T>(value), order.value));
  }

  ATOMSPAN_FUNCTION bool compare_exchange_strong(T& expected, operand desired,
                                                 update_order order = Order) const
    requires replaceable
  {
    return cell_.compare_exchange(expected, desired, order.value);
  }
  ATOMSPAN_FUNCTION bool compare_exchange_strong(T& expected, operand desired, update_order success,
                                                 read_order failure) const
    requires replaceable
  {
    return cell_.compare_exchange(expected, desired, both(success.value, failure.value));
  }
  ATOMSPAN_FUNCTION bool compare_exchange_weak(T& expected, operand desired,
                                               update_order order = Order) const
    requires replaceable
  {
    return compare_exchange_strong(expected, desired, order);
  }
  ATOMSPAN_FUNCTION bool compare_exchange_weak(T& expected, operand desired, update_order success,
                                               read_order failure) const
    requires replaceable
  {
    return compare_exchange_strong(expected, desired, success, failure);
  }

  /// Replaces the value by function(value). The function may be called more than once.
  template <class Function>
  ATOMSPAN_FUNCTION T fetch_update(Function&& function, update_order order = Order) const
    requires replaceable
  {
    const user_op<T, Function> op{function};
    return detail::bit_cast<T>(cell_.replace(op, word_t<T>{}, order.value));
  }

  /// Returns once the bits differ from `old`. It polls, so notifying has nothing to do.
  ATOMSPAN_FUNCTION void wait(operand old, read_order order = reading) const
    requires whole
  {
    cell_.wait(old, order.value);
  }
  ATOMSPAN_FUNCTION void notify_one() const
    requires replaceable
  {}
  ATOMSPAN_FUNCTION void notify_all() const
    requires replaceable
  {}

  // Arithmetic. fetch_x returns the previous value; store_x returns nothing.

  ATOMSPAN_FUNCTION T fetch_add(step value, update_order order = Order) const
    requires scalar
  {
    return fetch(add_op{}, addend(value), order);
  }
  ATOMSPAN_FUNCTION void store_add(step value, write_order order = writing) const
    requires(scalar || vector)
  {
    reduce(add_op{}, addend(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_sub(step value, update_order order = Order) const
    requires scalar
  {
    return fetch(add_op{}, negated(addend(value)), order);
  }
  ATOMSPAN_FUNCTION void store_sub(step value, write_order order = writing) const
    requires(scalar || vector)
  {
    reduce(add_op{}, negated(addend(value)), order);
  }

  ATOMSPAN_FUNCTION T fetch_mul(operand value, update_order order = Order) const
    requires number
  {
    return fetch(multiply_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_mul(operand value, write_order order = writing) const
    requires number
  {
    reduce(multiply_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_and(operand value, update_order order = Order) const
    requires integral
  {
    return fetch(and_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_and(operand value, write_order order = writing) const
    requires integral
  {
    reduce(and_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_or(operand value, update_order order = Order) const
    requires integral
  {
    return fetch(or_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_or(operand value, write_order order = writing) const
    requires integral
  {
    reduce(or_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_xor(operand value, update_order order = Order) const
    requires integral
  {
    return fetch(xor_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_xor(operand value, write_order order = writing) const
    requires integral
  {
    reduce(xor_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_inc(operand limit, update_order order = Order) const
    requires countable
  {
    return fetch(increment_op{}, as_number(limit), order);
  }
  ATOMSPAN_FUNCTION void store_inc(operand limit, write_order order = writing) const
    requires countable
  {
    reduce(increment_op{}, as_number(limit), order);
  }

  ATOMSPAN_FUNCTION T fetch_dec(operand limit, update_order order = Order) const
    requires countable
  {
    return fetch(decrement_op{}, as_number(limit), order);
  }
  ATOMSPAN_FUNCTION void store_dec(operand limit, write_order order = writing) const
    requires countable
  {
    reduce(decrement_op{}, as_number(limit), order);
  }

  ATOMSPAN_FUNCTION T fetch_min(operand value, update_order order = Order) const
    requires scalar
  {
    return fetch(fmin_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_min(operand value, write_order order = writing) const
    requires scalar
  {
    reduce(fmin_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_max(operand value, update_order order = Order) const
    requires scalar
  {
    return fetch(fmax_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_max(operand value, write_order order = writing) const
    requires scalar
  {
    reduce(fmax_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fminimum(operand value, update_order order = Order) const
    requires real
  {
    return fetch(minimum_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fminimum(operand value, write_order order = writing) const
    requires real
  {
    reduce(minimum_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fmaximum(operand value, update_order order = Order) const
    requires real
  {
    return fetch(maximum_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fmaximum(operand value, write_order order = writing) const
    requires real
  {
    reduce(maximum_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fminimum_num(operand value, update_order order = Order) const
    requires real
  {
    return fetch(fmin_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fminimum_num(operand value, write_order order = writing) const
    requires real
  {
    reduce(fmin_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fmaximum_num(operand value, update_order order = Order) const
    requires real
  {
    return fetch(fmax_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fmaximum_num(operand value, write_order order = writing) const
    requires real
  {
    reduce(fmax_op{}, as_number(value), order);
  }

  // The operators return the new value, except the postfix ones and those of vectors.

  ATOMSPAN_FUNCTION T operator++(int) const
    requires steppable
  {
    return fetch_add(difference_type{1});
  }
  ATOMSPAN_FUNCTION T operator--(int) const
    requires steppable
  {
    return fetch_sub(difference_type{1});
  }
  ATOMSPAN_FUNCTION T operator++() const
    requires steppable
  {
    return operator+=(difference_type{1});
  }
  ATOMSPAN_FUNCTION T operator--() const
    requires steppable
  {
    return operator-=(difference_type{1});
  }
  ATOMSPAN_FUNCTION auto operator+=(step value) const
    requires(scalar || vector)
  {
    return assign(add_op{}, addend(value));
  }
  ATOMSPAN_FUNCTION auto operator-=(step value) const
    requires(scalar || vector)
  {
    return assign(add_op{}, negated(addend(value)));
  }
  ATOMSPAN_FUNCTION T operator&=(operand value) const
    requires integral
  {
    return assign(and_op{}, as_number(value));
  }
  ATOMSPAN_FUNCTION T operator|=(operand value) const
    requires integral
  {
    return assign(or_op{}, as_number(value));
  }
  ATOMSPAN_FUNCTION T operator^=(operand value) const
    requires integral
  {
    return assign(xor_op{}, as_number(value));
  }

 private:
  ATOMSPAN_FUNCTION static auto as_number(const T& value) {
    return detail::bit_cast<number_t<T>>(value);
  }

  ATOMSPAN_FUNCTION static auto addend(const difference_type& value) {
    if constexpr (lib::is_pointer_v<T>) {
      return static_cast<word_t<T>>(value) * sizeof(lib::remove_pointer_t<T>);
    } else {
      return as_number(value);
    }
  }

  template <class Op, class Number>
  ATOMSPAN_FUNCTION T fetch(Op op, Number value, update_order order) const {
    return detail::bit_cast<T>(cell_.template apply<result::wanted>(op, value, order.value));
  }

  template <class Op, class Number>
  ATOMSPAN_FUNCTION void reduce(Op op, Number value, write_order order) const {
    cell_.template apply<result::unused>(op, value, order.value);
  }

  template <class Op, class Number>
  ATOMSPAN_FUNCTION auto assign(Op op, Number value) const {
    if constexpr (vector) {
      reduce(op, value, writing);
    } else {
      return detail::bit_cast<T>(op(cell_.template apply<result::wanted>(op, value, Order), value));
    }
  }

  Cell cell_;
};

/// Stands in for the members of an unsupported T, so that its message is the only one.
struct no_interface {
  ATOMSPAN_FUNCTION constexpr no_interface(of_cell /*tag*/, const volatile void* /*address*/) {}
};
}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
