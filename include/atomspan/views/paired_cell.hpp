// A half or bfloat16 element of a view.
//
// GPUs add 16-bit floats natively only in pairs. Adding -0 to the other half of the word keeps any
// number there, but may turn a NaN into another NaN, so it is done only if the view holds both.
#pragma once

#include <atomspan/atomic/cell.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class T>
concept pairs_up = floating<T> && (sizeof(T) == 2);

/// 1 if the other half of the word follows, and else -1.
ATOMSPAN_FUNCTION int partner_side(const volatile void* address) {
  return misalignment(address, 4) == 0 ? 1 : -1;
}

namespace exposed {
template <class T, thread_scope Scope, assume Assume>
struct paired_cell : cell<T, Scope, Assume> {
  using lone = cell<T, Scope, Assume>;
  using pair = pack<number_t<T>, 2>;

  template <result Result, class Op, class Float>
  ATOMSPAN_FUNCTION Float apply(Op op, Float operand, memory_order order) const {
    return detail::apply_combined<Scope, Result>(*this, op, operand, order);
  }

  template <result Result, class Op, class Float>
  ATOMSPAN_FUNCTION Float apply_alone(Op op, Float operand, memory_order order) const {
    if constexpr (one_of<Op, add_op>) {
      const word_lane<Float> lane(reinterpret_cast<Float*>(this->address));
      const bool upper = detail::misalignment(this->address, 4) != 0;
      const unsigned bits = to_word(operand);
      const auto addend = detail::bit_cast<pair>(upper ? bits << 16 | 0x8000U : 0x80000000U | bits);
      pair previous{};
      if (partner_in_view && !target::is_private(this->address) &&
          try_pair<Result>(reinterpret_cast<pair*>(lane.word), addend, order, previous)) {
        return lane.get(to_word(previous));
      }
    }
    return lone::template apply_alone<Result>(op, operand, order);
  }

  template <class Op>
  ATOMSPAN_FUNCTION static bool is_native() {
    return is_loop_free<word_scope<Scope>, Assume, Op, pair>;
  }

  /// The order needs only the element's scope, at which it is cheaper than at the word's. Where
  /// there is no instruction, no fence is wasted.
  template <result Result>
  ATOMSPAN_FUNCTION static bool try_pair(pair* word, pair addend, memory_order order,
                                         pair& previous) {
    constexpr thread_scope reach = word_scope<Scope>;
    if constexpr (reach == Scope || !has_native<reach, Assume, add_op, pair>) {
      return try_native<reach, Assume, Result>(add_op{}, word, addend, order, previous);
    } else {
      const memory_order step = target::begin_steps<Scope>(order);
      const bool done = try_native<reach, Assume, Result>(add_op{}, word, addend, step, previous);
      if (done && Result == result::wanted) target::end_steps<Scope>(order);
      return done;
    }
  }

  bool partner_in_view;
};
}  // namespace exposed

}  // namespace ATOMSPAN_NAMESPACE::detail
