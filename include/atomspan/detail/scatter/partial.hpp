// Partial results: what several updates of one element come to before they are applied.
#pragma once

#include <atomspan/atomic_ref.hpp>
#include ATOMSPAN_PLATFORM_HEADER(block.hpp)
#include ATOMSPAN_TARGET_HEADER(block.hpp)

namespace atomspan::detail {

/// Whether Op may be applied to a T in any order.
template <class Op, class T>
concept reduces = !lib::is_const_v<T> &&
                  ((atomic_vector<T> && one_of<Op, add_op>) ||
                   (atomic_integer<T> && bitwise<Op>) ||
                   ((atomic_integer<T> || atomic_floating<T>) && (one_of<Op, add_op, multiply_op> || extremum<Op>)));

/// Partials have 32 bits at the least: 16-bit floats keep their precision, and small integers get
/// native instructions.
template <class N>
struct partial_of {
  using type = lib::conditional_t<
      (sizeof(N) >= 4), N,
      lib::conditional_t<float_format<N>, float, lib::conditional_t<signed_integer<N>, int, unsigned>>>;
};
template <class F, int Lanes>
struct partial_of<pack<F, Lanes>> {
  using type = pack<typename partial_of<F>::type, Lanes>;
};

template <class T>
using partial_t = typename partial_of<number_t<T>>::type;

/// Whether applying a partial to a T rounds it to fewer digits.
template <class T>
concept rounds_partials = !integer<T> && (sizeof(partial_t<T>) > sizeof(T));

template <class N>
ATOMSPAN_FUNCTION typename partial_of<N>::type number_to_partial(N number) {
  if constexpr (is_pack<N>) {
    typename partial_of<N>::type wide{};
    for (int i = 0; i < N::lanes; ++i) wide.lane[i] = widen(number.lane[i]);
    return wide;
  } else if constexpr (float_format<N>) {
    return widen(number);
  } else {
    return number;
  }
}

template <class T>
ATOMSPAN_FUNCTION partial_t<T> to_partial(const T& value) {
  return number_to_partial(detail::bit_cast<number_t<T>>(value));
}

template <class Op, class P>
ATOMSPAN_FUNCTION P combine(P a, P b) {
  if constexpr (is_pack<P>) {
    for (int i = 0; i < P::lanes; ++i) a.lane[i] = Op{}(a.lane[i], b.lane[i]);
    return a;
  } else {
    return Op{}(a, b);
  }
}

/// The partial that changes nothing.
template <class Op, class P>
ATOMSPAN_FUNCTION P identity() {
  if constexpr (is_pack<P>) {
    P zeros{};
    return negated(zeros);
  } else if constexpr (one_of<Op, multiply_op>) {
    return 1;
  } else if constexpr (float_format<P> && extremum<Op>) {
    constexpr word_t<P> nan = sign_bit<P> - 1;
    constexpr word_t<P> far_end = infinity_bits<P> | (Op::greatest ? sign_bit<P> : 0);
    return detail::bit_cast<P>(word_t<P>{Op::ignores_nan ? nan : far_end});
  } else if constexpr (float_format<P>) {
    return negative_zero<P>();
  } else if constexpr (extremum<Op>) {
    constexpr word_t<P> least = signed_integer<P> ? sign_bit<P> : 0;
    return static_cast<P>(Op::greatest ? least : ~least);
  } else {
    return one_of<Op, and_op> ? static_cast<P>(-1) : P{0};
  }
}

template <class Op, class P>
ATOMSPAN_FUNCTION bool is_identity(P partial) {
  if constexpr (is_pack<P>) {
    bool every = true;
    for (const auto lane : partial.lane) every = every && is_identity<Op>(lane);
    return every;
  } else {
    return to_word(partial) == to_word(identity<Op, P>());
  }
}

/// The stored number after a partial, rounded once.
template <class Op, class N, class P>
ATOMSPAN_FUNCTION N applied(N stored, P partial) {
  if constexpr (is_pack<N>) {
    for (int i = 0; i < P::lanes; ++i) {
      stored.lane[i] = applied<Op>(stored.lane[i], partial.lane[i]);
    }
    return stored;
  } else if constexpr (float_format<N>) {
    return narrow<N>(Op{}(widen(stored), partial));
  } else {
    return Op{}(stored, static_cast<N>(partial));
  }
}

template <class Op, class P>
struct apply_partial_op {
  template <class N>
  ATOMSPAN_FUNCTION N operator()(N stored, N /*unused*/) const {
    return applied<Op>(stored, partial);
  }
  P partial;
};

/// Applies a partial to an element, atomically.
template <thread_scope Scope, assume Assume, class Op, class N, class P>
ATOMSPAN_FUNCTION void commit_number(N* element, P partial) {
  constexpr auto relaxed = memory_order::relaxed;
  if constexpr (!rounds_partials<N>) {
    cell<N, Scope, Assume>{element}.template apply<result::unused>(Op{}, static_cast<N>(partial), relaxed);
  } else if constexpr (is_pack<N>) {
    for (int i = 0; i < P::lanes; ++i) {
      commit_number<Scope, Assume, Op>(element->lane + i, partial.lane[i]);
    }
  } else {
    update<Scope, Assume, result::unused>(apply_partial_op<Op, P>{partial}, element, N{}, relaxed);
  }
}

template <class Op, assume Assume = assume::nothing, class T, class P>
ATOMSPAN_FUNCTION void commit(T* element, P partial) {
  commit_number<thread_scope::device, Assume, Op>(reinterpret_cast<number_t<T>*>(element), partial);
}

}  // namespace atomspan::detail
