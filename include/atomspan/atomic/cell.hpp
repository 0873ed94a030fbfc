// One atomic object, as the few primitives that `atomic_interface` builds on. Values pass as the
// user's type, and reach the back end as plain numbers.
#pragma once

#include <atomspan/atomic/combining.hpp>
#include <atomspan/atomic/concepts.hpp>
#include <atomspan/atomic/vector.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Word>
struct compare_swap_op {
  ATOMSPAN_FUNCTION Word operator()(Word stored, Word desired) const {
    return stored == expected ? desired : stored;
  }
  Word expected;
};

template <class T, class Function>
struct user_op {
  using user_function = Function;

  ATOMSPAN_CALLS_USER_CODE
  ATOMSPAN_FUNCTION word_t<T> operator()(word_t<T> stored, word_t<T> /*unused*/) const {
    const T next = function(detail::bit_cast<T>(stored));
    return detail::to_word(next);
  }
  Function& function;
};

namespace exposed {
template <class T, thread_scope Scope, assume Assume>
struct cell {
  using element_type = T;
  using value_type = lib::remove_cv_t<T>;

  ATOMSPAN_FUNCTION constexpr T* pointer() const { return address; }

  ATOMSPAN_FUNCTION value_type load(memory_order order) const {
    using Word = word_t<T>;
    return detail::bit_cast<value_type>(target::is_private(as<void>())
                                            ? target::read_own(as<const Word>())
                                            : target::load<Scope>(as<const Word>(), order));
  }

  ATOMSPAN_FUNCTION void store(const value_type& value, memory_order order) const {
    if (target::is_private(as<void>())) {
      target::write_own(as<word_t<T>>(), detail::to_word(value));
    } else {
      target::store<Scope>(as<word_t<T>>(), detail::to_word(value), order);
    }
  }

  ATOMSPAN_FUNCTION bool compare_exchange(value_type& expected, const value_type& desired,
                                          memory_order order) const {
    using Word = word_t<T>;
    const compare_swap_op<Word> op{detail::to_word(expected)};
    Word found{};
    if constexpr (subword<Word>) {
      found = update_as<Word, result::wanted>(op, detail::to_word(desired), order);
    } else if (target::is_private(as<void>())) {
      found = target::read_own(as<const Word>());
      target::write_own(as<Word>(), op(found, detail::to_word(desired)));
    } else {
      found =
          target::compare_exchange<Scope>(as<Word>(), op.expected, detail::to_word(desired), order);
    }
    if (found != op.expected) detail::write_bytes(__builtin_addressof(expected), found);
    return found == op.expected;
  }

  ATOMSPAN_FUNCTION void wait(const value_type& old, memory_order order) const {
    for (unsigned polls = 0; detail::to_word(load(order)) == detail::to_word(old); ++polls)
      target::pause(polls);
  }

  /// Arithmetic, on T's number.
  template <result Result, class Op, class Number>
  ATOMSPAN_FUNCTION Number apply(Op op, Number operand, memory_order order) const {
    return detail::apply_combined<Scope, Result>(*this, op, operand, order);
  }

  /// The same, as this thread's own update.
  template <result Result, class Op, class Number>
  ATOMSPAN_FUNCTION Number apply_alone(Op op, Number operand, memory_order order) const {
    if constexpr (is_pack<Number>) {
      const bool aligned = alignof(T) >= sizeof(T) || detail::misalignment(address, sizeof(T)) == 0;
      add_vector<Scope, Assume>(as<Number>(), operand, aligned, order);
      return {};
    } else {
      return update_as<Number, Result>(op, operand, order);
    }
  }

  /// A change to T's bits as a whole.
  template <class Op, class Word>
  ATOMSPAN_FUNCTION Word replace(const Op& op, Word operand, memory_order order) const {
    return update_as<Word, result::wanted>(op, operand, order);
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
  template <class Number>
  ATOMSPAN_FUNCTION Number* as() const {
    return reinterpret_cast<Number*>(const_cast<value_type*>(address));
  }

  template <class Number, result Result, class Op>
  ATOMSPAN_FUNCTION Number update_as(const Op& op, Number operand, memory_order order) const {
    return detail::update<Scope, Assume, Result>(op, as<Number>(), operand, order);
  }
};
}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
