// Partial results: what several updates of one element come to before they are applied.
#pragma once

#include <atomspan/atomic_ref.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether Op may be applied to a T in any order.
template <class Op, class T>
concept reduces = !lib::is_const_v<T> &&
                  ((atomic_vector<T> && one_of<Op, add_op>) || (atomic_integer<T> && bitwise<Op>) ||
                   ((atomic_integer<T> || atomic_floating<T>) &&
                    (one_of<Op, add_op, multiply_op> || extremum<Op>)));

/// Partials have 32 bits at the least: 16-bit floats keep their precision, and small integers get
/// native instructions.
template <class Number>
struct partial_of {
  using type = lib::conditional_t<
      (sizeof(Number) >= 4), Number,
      lib::conditional_t<float_format<Number>, float,
                         lib::conditional_t<signed_integer<Number>, int, unsigned>>>;
};
template <class Float, int Lanes>
struct partial_of<pack<Float, Lanes>> {
  using type = pack<typename partial_of<Float>::type, Lanes>;
};

template <class T>
using partial_t = typename partial_of<number_t<T>>::type;

/// Whether applying a partial to a T rounds it to fewer digits.
template <class T>
concept rounds_partials = !integer<T> && (sizeof(partial_t<T>) > sizeof(T));

template <class Number>
ATOMSPAN_FUNCTION typename partial_of<Number>::type number_to_partial(Number number) {
  if constexpr (is_pack<Number>) {
    typename partial_of<Number>::type wide{};
    for (int i = 0; i < Number::lanes; ++i) wide.lane[i] = widen(number.lane[i]);
    return wide;
  } else if constexpr (float_format<Number>) {
    return widen(number);
  } else {
    return number;
  }
}

template <class T>
ATOMSPAN_FUNCTION partial_t<T> to_partial(const T& value) {
  return number_to_partial(detail::bit_cast<number_t<T>>(value));
}

template <class Op, class Partial>
ATOMSPAN_FUNCTION Partial combine(Partial a, Partial b) {
  if constexpr (is_pack<Partial>) {
    for (int i = 0; i < Partial::lanes; ++i) a.lane[i] = Op{}(a.lane[i], b.lane[i]);
    return a;
  } else {
    return Op{}(a, b);
  }
}

/// The partial that changes nothing.
template <class Op, class Partial>
ATOMSPAN_FUNCTION Partial identity() {
  if constexpr (is_pack<Partial>) {
    Partial zeros{};
    return negated(zeros);
  } else if constexpr (one_of<Op, multiply_op>) {
    return 1;
  } else if constexpr (float_format<Partial> && extremum<Op>) {
    constexpr word_t<Partial> nan = sign_bit<Partial> - 1;
    constexpr word_t<Partial> far_end =
        infinity_bits<Partial> | (Op::greatest ? sign_bit<Partial> : 0);
    return detail::bit_cast<Partial>(word_t<Partial>{Op::ignores_nan ? nan : far_end});
  } else if constexpr (float_format<Partial>) {
    return negative_zero<Partial>();
  } else if constexpr (extremum<Op>) {
    constexpr word_t<Partial> least = signed_integer<Partial> ? sign_bit<Partial> : 0;
    return static_cast<Partial>(Op::greatest ? least : ~least);
  } else {
    return one_of<Op, and_op> ? static_cast<Partial>(-1) : Partial{0};
  }
}

template <class Op, class Partial>
ATOMSPAN_FUNCTION bool is_identity(Partial partial) {
  if constexpr (is_pack<Partial>) {
    bool every = true;
    for (const auto lane : partial.lane) every = every && is_identity<Op>(lane);
    return every;
  } else {
    return to_word(partial) == to_word(identity<Op, Partial>());
  }
}

/// The stored number after a partial, rounded once.
template <class Op, class Number, class Partial>
ATOMSPAN_FUNCTION Number applied(Number stored, Partial partial) {
  if constexpr (is_pack<Number>) {
    for (int i = 0; i < Partial::lanes; ++i) {
      stored.lane[i] = applied<Op>(stored.lane[i], partial.lane[i]);
    }
    return stored;
  } else if constexpr (float_format<Number>) {
    return narrow<Number>(Op{}(widen(stored), partial));
  } else {
    return Op{}(stored, static_cast<Number>(partial));
  }
}

template <class Op, class Partial>
struct apply_partial_op {
  template <class Number>
  ATOMSPAN_FUNCTION Number operator()(Number stored, Number /*unused*/) const {
    return applied<Op>(stored, partial);
  }
  Partial partial;
};

/// Applies a partial to an element, atomically.
template <thread_scope Scope, assume Assume, class Op, class Number, class Partial>
ATOMSPAN_FUNCTION void commit_number(Number* element, Partial partial) {
  constexpr auto relaxed = memory_order::relaxed;
  if constexpr (!rounds_partials<Number>) {
    cell<Number, Scope, Assume>{element}.template apply<result::unused>(
        Op{}, static_cast<Number>(partial), relaxed);
  } else if constexpr (is_pack<Number>) {
    for (int i = 0; i < Partial::lanes; ++i) {
      commit_number<Scope, Assume, Op>(element->lane + i, partial.lane[i]);
    }
  } else {
    update<Scope, Assume, result::unused>(apply_partial_op<Op, Partial>{partial}, element, Number{},
                                          relaxed);
  }
}

template <class Op, assume Assume = assume::nothing, class T, class Partial>
ATOMSPAN_FUNCTION void commit(T* element, Partial partial) {
  commit_number<thread_scope::device, Assume, Op>(reinterpret_cast<number_t<T>*>(element), partial);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
