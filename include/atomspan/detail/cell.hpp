// One atomic object, as the few primitives that `atomic_interface` builds on. Values pass as the
// user's type, and reach the back end as plain numbers.
#pragma once

#include <atomspan/detail/atomic_concepts.hpp>
#include <atomspan/detail/update.hpp>

namespace atomspan::detail {

template <class W>
struct compare_swap_op {
  ATOMSPAN_FUNCTION W operator()(W stored, W desired) const {
    return stored == expected ? desired : stored;
  }
  W expected;
};

template <class T, class Function>
struct user_op {
  using user_function = Function;

  ATOMSPAN_CALLS_USER_CODE
  ATOMSPAN_FUNCTION word_t<T> operator()(word_t<T> stored, word_t<T> /*unused*/) const {
    const T next = function(detail::bit_cast<T>(stored));
    return to_word(next);
  }
  Function& function;
};

template <class T, thread_scope Scope, assume Assume>
struct cell {
  using element_type = T;
  using value_type = lib::remove_const_t<T>;

  ATOMSPAN_FUNCTION constexpr T* pointer() const { return address; }

  ATOMSPAN_FUNCTION value_type load(memory_order order) const {
    using W = word_t<T>;
    return detail::bit_cast<value_type>(target::is_private(address)
                                            ? read_own(as<const W>())
                                            : target::load<Scope>(as<const W>(), order));
  }

  ATOMSPAN_FUNCTION void store(const value_type& value, memory_order order) const {
    if (target::is_private(address)) {
      write_own(as<word_t<T>>(), to_word(value));
    } else {
      target::store<Scope>(as<word_t<T>>(), to_word(value), order);
    }
  }

  ATOMSPAN_FUNCTION bool compare_exchange(value_type& expected, const value_type& desired,
                                          memory_order order) const {
    using W = word_t<T>;
    const compare_swap_op<W> op{to_word(expected)};
    W found{};
    if constexpr (subword<W>) {
      found = update_as<W, result::wanted>(op, to_word(desired), order);
    } else if (target::is_private(address)) {
      found = read_own(as<const W>());
      write_own(as<W>(), op(found, to_word(desired)));
    } else {
      found = target::compare_exchange<Scope>(as<W>(), op.expected, to_word(desired), order);
    }
    if (found != op.expected) write_bytes(__builtin_addressof(expected), found);
    return found == op.expected;
  }

  ATOMSPAN_FUNCTION void wait(const value_type& old, memory_order order) const {
    for (unsigned polls = 0; to_word(load(order)) == to_word(old); ++polls) target::pause(polls);
  }

  /// Arithmetic, on T's number.
  template <result Result, class Op, class N>
  ATOMSPAN_FUNCTION N apply(Op op, N operand, memory_order order) const {
    if constexpr (is_pack<N>) {
      const bool aligned = alignof(T) >= sizeof(T) || misalignment(address, sizeof(T)) == 0;
      add_lanes<Scope, Assume>(as<N>(), operand, aligned, order);
      return {};
    } else {
      return update_as<N, Result>(op, operand, order);
    }
  }

  /// A change to T's bits as a whole.
  template <class Op, class W>
  ATOMSPAN_FUNCTION W replace(const Op& op, W operand, memory_order order) const {
    return update_as<W, result::wanted>(op, operand, order);
  }

  template <class Op>
  ATOMSPAN_FUNCTION static bool is_native() {
    if constexpr (one_of<Op, exchange_op>) {
      return is_loop_free<Scope, Assume, Op, word_t<T>>;
    } else {
      return is_loop_free<Scope, Assume, Op, number_t<T>>;
    }
  }

  T* address;

 private:
  template <class N>
  ATOMSPAN_FUNCTION N* as() const {
    return reinterpret_cast<N*>(address);
  }

  template <class N, result Result, class Op>
  ATOMSPAN_FUNCTION N update_as(const Op& op, N operand, memory_order order) const {
    return update<Scope, Assume, Result>(op, as<N>(), operand, order);
  }
};

}  // namespace atomspan::detail
