// The members of an atomic reference, written once over any cell.
#pragma once

#include <atomspan/atomic/cell.hpp>
#include <atomspan/atomic/operand.hpp>
#include <atomspan/atomic/order_argument.hpp>
#include <atomspan/atomic/parameters.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Marks the parts that a cell is built from, in place.
struct of_cell {};

struct cell_access;

namespace exposed {
template <class Cell, memory_order Order>
class atomic_interface : public difference_member<typename Cell::value_type>,
                         refuses_steps<why_no_arithmetic<typename Cell::element_type>> {
  friend cell_access;
  using element = typename Cell::element_type;
  using T = typename Cell::value_type;

  // Which members T has. Where they cannot be used, as for a const element, their parameters
  // refuse.
  static constexpr bool whole = atomic_value<element>;
  static constexpr bool integral = atomic_integer<element>;
  static constexpr bool countable = integral && unsigned_integer<T>;
  static constexpr bool real = atomic_floating<element> || unknown_half<T>;
  static constexpr bool number = integral || real;
  static constexpr bool scalar = number || object_pointer<T>;
  static constexpr bool vector = atomic_vector<element>;

  static constexpr bool writable = !lib::is_const_v<element>;
  static constexpr bool computable = lib::is_same_v<why_no_arithmetic<element>, void>;
  static constexpr bool steppable = scalar && computable;

  using whole_value = parameter<T, why_no_write<element>>;
  using operand = parameter<T, why_no_arithmetic<element>>;
  using step = parameter<difference_of<T>, why_no_arithmetic<element>>;
  using sum = lib::conditional_t<vector, void, T>;

  static constexpr memory_order reading = for_read(Order);
  static constexpr memory_order writing = for_write(Order);

 public:
  using value_type = T;

  static constexpr bool is_always_lock_free = !whole || sizeof(T) <= 8;
  static constexpr lib::size_t required_alignment = alignof(T);

  template <class... Parts>
  ATOMSPAN_FUNCTION constexpr explicit atomic_interface(of_cell /*tag*/, Parts... parts) noexcept
      : cell_{parts...} {}
  atomic_interface(const atomic_interface&) = default;
  atomic_interface& operator=(const atomic_interface&) = delete;

  ATOMSPAN_FUNCTION constexpr element* address() const noexcept { return cell_.pointer(); }

  /// No GPU locks. On the host, libatomic may for 16 bytes.
  ATOMSPAN_FUNCTION bool is_lock_free() const noexcept {
    return is_always_lock_free || target::is_gpu;
  }

  /// Whether the calling target does `op` in global memory with no loop.
  template <class Op>
  ATOMSPAN_FUNCTION static bool is_native(Op /*op*/) noexcept {
    constexpr bool pointer_op = scalar && (one_of<Op, add_op> || extremum<Op>);
    if constexpr (one_of<Op, exchange_op> ? whole && writable
                                          : computable && (number || vector || pointer_op)) {
      return Cell::template is_native<Op>();
    } else {
      return false;
    }
  }

  // The whole value.

  ATOMSPAN_FUNCTION T load(read_order order = reading) const noexcept
    requires whole
  {
    return cell_.load(order.value);
  }
  ATOMSPAN_FUNCTION operator T() const noexcept
    requires whole
  {
    return load();
  }

  ATOMSPAN_FUNCTION void store(whole_value value, write_order order = writing) const noexcept
    requires whole
  {
    cell_.store(value, order.value);
  }
  ATOMSPAN_FUNCTION T operator=(whole_value value) const noexcept
    requires whole
  {
    store(value);
    return value;
  }

  ATOMSPAN_FUNCTION T exchange(whole_value value, update_order order = Order) const noexcept
    requires whole
  {
    return detail::bit_cast<T>(
        cell_.replace(exchange_op{}, detail::to_word<T>(value), order.value));
  }

  ATOMSPAN_FUNCTION bool compare_exchange_strong(T& expected, whole_value desired,
                                                 update_order order = Order) const noexcept
    requires whole
  {
    return cell_.compare_exchange(expected, desired, order.value);
  }
  ATOMSPAN_FUNCTION bool compare_exchange_strong(T& expected, whole_value desired,
                                                 update_order success,
                                                 read_order failure) const noexcept
    requires whole
  {
    return cell_.compare_exchange(expected, desired, both(success.value, failure.value));
  }
  ATOMSPAN_FUNCTION bool compare_exchange_weak(T& expected, whole_value desired,
                                               update_order order = Order) const noexcept
    requires whole
  {
    return compare_exchange_strong(expected, desired, order);
  }
  ATOMSPAN_FUNCTION bool compare_exchange_weak(T& expected, whole_value desired,
                                               update_order success,
                                               read_order failure) const noexcept
    requires whole
  {
    return compare_exchange_strong(expected, desired, success, failure);
  }

  /// Replaces the value by function(value). The function may be called more than once.
  template <class Function>
  ATOMSPAN_FUNCTION T fetch_update(Function&& function, update_order order = Order) const
    requires(whole && writable)
  {
    const user_op<T, Function> op{function};
    return detail::bit_cast<T>(cell_.replace(op, word_t<T>{}, order.value));
  }

  ATOMSPAN_HOST_DEVICE T fetch_update(whole_value, update_order = Order) const noexcept
    requires(whole && !writable);

  /// Returns once the bits differ from `old`. It polls, so notifying has nothing to do.
  ATOMSPAN_FUNCTION void wait(operand_t<T> old, read_order order = reading) const noexcept
    requires whole
  {
    cell_.wait(old, order.value);
  }
  ATOMSPAN_FUNCTION void notify_one() const noexcept
    requires(whole && writable)
  {}
  ATOMSPAN_FUNCTION void notify_all() const noexcept
    requires(whole && writable)
  {}

  // Arithmetic. fetch_x returns the previous value; store_x returns nothing.

  ATOMSPAN_FUNCTION T fetch_add(step value, update_order order = Order) const noexcept
    requires scalar
  {
    return fetch(add_op{}, addend(value), order);
  }
  ATOMSPAN_FUNCTION void store_add(step value, write_order order = writing) const noexcept
    requires(scalar || vector)
  {
    reduce(add_op{}, addend(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_sub(step value, update_order order = Order) const noexcept
    requires scalar
  {
    return fetch(add_op{}, negated(addend(value)), order);
  }
  ATOMSPAN_FUNCTION void store_sub(step value, write_order order = writing) const noexcept
    requires(scalar || vector)
  {
    reduce(add_op{}, negated(addend(value)), order);
  }

  ATOMSPAN_FUNCTION T fetch_mul(operand value, update_order order = Order) const noexcept
    requires number
  {
    return fetch(multiply_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_mul(operand value, write_order order = writing) const noexcept
    requires number
  {
    reduce(multiply_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_and(operand value, update_order order = Order) const noexcept
    requires integral
  {
    return fetch(and_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_and(operand value, write_order order = writing) const noexcept
    requires integral
  {
    reduce(and_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_or(operand value, update_order order = Order) const noexcept
    requires integral
  {
    return fetch(or_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_or(operand value, write_order order = writing) const noexcept
    requires integral
  {
    reduce(or_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_xor(operand value, update_order order = Order) const noexcept
    requires integral
  {
    return fetch(xor_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_xor(operand value, write_order order = writing) const noexcept
    requires integral
  {
    reduce(xor_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_inc(operand limit, update_order order = Order) const noexcept
    requires countable
  {
    return fetch(increment_op{}, as_number(limit), order);
  }
  ATOMSPAN_FUNCTION void store_inc(operand limit, write_order order = writing) const noexcept
    requires countable
  {
    reduce(increment_op{}, as_number(limit), order);
  }

  ATOMSPAN_FUNCTION T fetch_dec(operand limit, update_order order = Order) const noexcept
    requires countable
  {
    return fetch(decrement_op{}, as_number(limit), order);
  }
  ATOMSPAN_FUNCTION void store_dec(operand limit, write_order order = writing) const noexcept
    requires countable
  {
    reduce(decrement_op{}, as_number(limit), order);
  }

  ATOMSPAN_FUNCTION T fetch_min(operand value, update_order order = Order) const noexcept
    requires scalar
  {
    return fetch(fmin_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_min(operand value, write_order order = writing) const noexcept
    requires scalar
  {
    reduce(fmin_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_max(operand value, update_order order = Order) const noexcept
    requires scalar
  {
    return fetch(fmax_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_max(operand value, write_order order = writing) const noexcept
    requires scalar
  {
    reduce(fmax_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fminimum(operand value, update_order order = Order) const noexcept
    requires real
  {
    return fetch(minimum_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fminimum(operand value, write_order order = writing) const noexcept
    requires real
  {
    reduce(minimum_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fmaximum(operand value, update_order order = Order) const noexcept
    requires real
  {
    return fetch(maximum_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fmaximum(operand value, write_order order = writing) const noexcept
    requires real
  {
    reduce(maximum_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fminimum_num(operand value, update_order order = Order) const noexcept
    requires real
  {
    return fetch(fmin_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fminimum_num(operand value,
                                            write_order order = writing) const noexcept
    requires real
  {
    reduce(fmin_op{}, as_number(value), order);
  }

  ATOMSPAN_FUNCTION T fetch_fmaximum_num(operand value, update_order order = Order) const noexcept
    requires real
  {
    return fetch(fmax_op{}, as_number(value), order);
  }
  ATOMSPAN_FUNCTION void store_fmaximum_num(operand value,
                                            write_order order = writing) const noexcept
    requires real
  {
    reduce(fmax_op{}, as_number(value), order);
  }

  // The operators return the new value, except the postfix ones and those of vectors.

  ATOMSPAN_FUNCTION T operator++(int) const noexcept
    requires steppable
  {
    return fetch(add_op{}, unit(), Order);
  }
  ATOMSPAN_FUNCTION T operator--(int) const noexcept
    requires steppable
  {
    return fetch(add_op{}, negated(unit()), Order);
  }
  ATOMSPAN_FUNCTION T operator++() const noexcept
    requires steppable
  {
    return assign(add_op{}, unit());
  }
  ATOMSPAN_FUNCTION T operator--() const noexcept
    requires steppable
  {
    return assign(add_op{}, negated(unit()));
  }
  ATOMSPAN_FUNCTION sum operator+=(step value) const noexcept
    requires(scalar || vector)
  {
    return assign(add_op{}, addend(value));
  }
  ATOMSPAN_FUNCTION sum operator-=(step value) const noexcept
    requires(scalar || vector)
  {
    return assign(add_op{}, negated(addend(value)));
  }
  ATOMSPAN_FUNCTION T operator&=(operand value) const noexcept
    requires integral
  {
    return assign(and_op{}, as_number(value));
  }
  ATOMSPAN_FUNCTION T operator|=(operand value) const noexcept
    requires integral
  {
    return assign(or_op{}, as_number(value));
  }
  ATOMSPAN_FUNCTION T operator^=(operand value) const noexcept
    requires integral
  {
    return assign(xor_op{}, as_number(value));
  }

 private:
  ATOMSPAN_FUNCTION static auto as_number(const T& value) {
    return detail::bit_cast<number_t<T>>(value);
  }

  ATOMSPAN_FUNCTION static auto addend(const difference_of<T>& value) {
    if constexpr (lib::is_pointer_v<T>) {
      return static_cast<word_t<T>>(value) * sizeof(lib::remove_pointer_t<T>);
    } else {
      return as_number(value);
    }
  }

  ATOMSPAN_FUNCTION static auto unit() {
    if constexpr (real) {
      return narrow<number_t<T>>(static_cast<decltype(widen(number_t<T>{}))>(1));
    } else {
      return addend(1);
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
