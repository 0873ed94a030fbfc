// An operation's whole algebra, in one object. Tables, runs, hot keys and kernels know only this:
//
//   state      what several updates of one element come to
//   identity   the state of no update
//   lift       the state of one
//   combine    the state of two states, in any order and grouping
//   applied    a stored number after a state
//   commit     the same, atomically, on an element or on a shared state
//   take       a shared state, atomically leaving the identity
#pragma once

#include <atomspan/atomic/reference.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Whether Op may be applied to a T in any order.
template <class Op, class T>
concept reduces = lib::is_same_v<T, lib::remove_cv_t<T>> &&
                  ((atomic_vector<T> && one_of<Op, add_op>) || (atomic_integer<T> && bitwise<Op>) ||
                   ((atomic_integer<T> || atomic_floating<T>) &&
                    (one_of<Op, add_op, multiply_op> || extremum<Op>)));

template <class Op, class Number>
struct reducer {
  using operation = Op;

  /// 32 bits at the least: 16-bit floats keep their precision, and small integers get native
  /// instructions.
  using state = lib::conditional_t<
      (sizeof(Number) >= 4), Number,
      lib::conditional_t<float_format<Number>, float,
                         lib::conditional_t<signed_integer<Number>, int, unsigned>>>;

  /// Whether applying a state to a Number rounds it to fewer digits.
  static constexpr bool rounds = float_format<Number> && sizeof(state) > sizeof(Number);

  /// Whether contention for a state in shared memory means retries. Extremes mostly just read.
  static constexpr bool retries =
      !extremum<Op> && (!integer<state> || one_of<Op, multiply_op> || sizeof(state) > 8);

  /// What holds for every state. Sums of halves are multiples of 2^-24, and so never subnormal.
  static constexpr assume known =
      one_of<Number, binary16> && one_of<Op, add_op> ? assume::no_subnormals : assume::nothing;

  ATOMSPAN_FUNCTION static state identity() {
    if constexpr (one_of<Op, multiply_op>) {
      return 1;
    } else if constexpr (float_format<state> && extremum<Op>) {
      constexpr word_t<state> nan = sign_bit<state> - 1;
      constexpr word_t<state> far_end = infinity_bits<state> | (Op::greatest ? sign_bit<state> : 0);
      return detail::bit_cast<state>(word_t<state>{Op::ignores_nan ? nan : far_end});
    } else if constexpr (float_format<state>) {
      return negative_zero<state>();
    } else if constexpr (extremum<Op>) {
      constexpr word_t<state> least = signed_integer<state> ? sign_bit<state> : 0;
      return static_cast<state>(Op::greatest ? least : ~least);
    } else {
      return one_of<Op, and_op> ? static_cast<state>(-1) : state{0};
    }
  }

  ATOMSPAN_FUNCTION static bool is_identity(state held) {
    return to_word(held) == to_word(identity());
  }

  ATOMSPAN_FUNCTION static state lift(Number value) {
    if constexpr (float_format<Number>) {
      return widen(value);
    } else {
      return value;
    }
  }

  ATOMSPAN_FUNCTION static state combine(state a, state b) { return Op{}(a, b); }

  /// For a reducer that `rounds`.
  ATOMSPAN_FUNCTION static Number rounded(state held) { return narrow<Number>(held); }
  ATOMSPAN_FUNCTION static bool is_in_range(state held) {
    return magnitude_bits(rounded(held)) != infinity_bits<Number>;
  }

  /// `Stored` is Number or state. The result is rounded once.
  template <class Stored>
  ATOMSPAN_FUNCTION static Stored applied(Stored stored, state held) {
    if constexpr (float_format<Stored>) {
      return narrow<Stored>(Op{}(widen(stored), held));
    } else {
      return Op{}(stored, static_cast<Stored>(held));
    }
  }

  template <thread_scope Scope, assume Assume, class Stored>
  ATOMSPAN_FUNCTION static void commit(Stored* stored, state held) {
    constexpr auto relaxed = memory_order::relaxed;
    if constexpr (rounds && one_of<Stored, Number>) {
      update<Scope, Assume, result::unused>(rounding_op{held}, stored, Stored{}, relaxed);
    } else {
      update<Scope, Assume, result::unused>(Op{}, stored, static_cast<Stored>(held), relaxed);
    }
  }

  ATOMSPAN_FUNCTION static state take(state& shared) {
    const auto ref = make_relaxed_ref<thread_scope::block>(shared);
    return is_identity(ref.load()) ? identity() : ref.exchange(identity());
  }

 private:
  struct rounding_op {
    ATOMSPAN_FUNCTION Number operator()(Number stored, Number /*unused*/) const {
      return applied(stored, held);
    }
    state held;
  };
};

/// A vector is reduced lane by lane.
template <class Op, class Float, int Lanes>
struct reducer<Op, pack<Float, Lanes>> {
  using operation = Op;
  using of_lane = reducer<Op, Float>;
  using state = pack<typename of_lane::state, Lanes>;

  static constexpr bool rounds = of_lane::rounds;
  static constexpr bool retries = of_lane::retries;
  static constexpr assume known = of_lane::known;

  ATOMSPAN_FUNCTION static state identity() {
    return each_lane<state>([](int /*lane*/) { return of_lane::identity(); });
  }

  ATOMSPAN_FUNCTION static bool is_identity(state held) {
    bool every = true;
    for (const auto lane : held.lane) every = every && of_lane::is_identity(lane);
    return every;
  }

  ATOMSPAN_FUNCTION static state lift(pack<Float, Lanes> value) {
    return each_lane<state>([&](int i) { return of_lane::lift(value.lane[i]); });
  }

  ATOMSPAN_FUNCTION static state combine(state a, state b) { return merged(Op{}, a, b); }

  ATOMSPAN_FUNCTION static pack<Float, Lanes> rounded(state held) {
    return each_lane<pack<Float, Lanes>>([&](int i) { return of_lane::rounded(held.lane[i]); });
  }

  ATOMSPAN_FUNCTION static bool is_in_range(state held) {
    bool every = true;
    for (const auto lane : held.lane) every = every && of_lane::is_in_range(lane);
    return every;
  }

  template <class Stored>
  ATOMSPAN_FUNCTION static Stored applied(Stored stored, state held) {
    return each_lane<Stored>([&](int i) { return of_lane::applied(stored.lane[i], held.lane[i]); });
  }

  template <thread_scope Scope, assume Assume, class Stored>
  ATOMSPAN_FUNCTION static void commit(Stored* stored, state held) {
    if constexpr (one_of<Stored, state>) {
      // As one instruction where there is one.
      cell<state, Scope, Assume>{stored}.template apply_alone<result::unused>(
          Op{}, held, memory_order::relaxed);
    } else {
      for (int i = 0; i < Lanes; ++i)
        of_lane::template commit<Scope, Assume>(stored->lane + i, held.lane[i]);
    }
  }

  ATOMSPAN_FUNCTION static state take(state& shared) {
    return each_lane<state>([&](int i) { return of_lane::take(shared.lane[i]); });
  }

 private:
  template <class Pack, class Make>
  ATOMSPAN_FUNCTION static Pack each_lane(const Make& make) {
    Pack made{};
    for (int i = 0; i < Lanes; ++i) made.lane[i] = make(i);
    return made;
  }
};

// A reducer sees numbers. These take the user's types to it.

template <class Op, class T>
using reducer_for = reducer<Op, number_t<T>>;

template <class Reducer, class T>
ATOMSPAN_FUNCTION typename Reducer::state lift_value(const T& value) {
  return Reducer::lift(detail::bit_cast<number_t<T>>(value));
}

template <class Reducer, assume Assume = assume::nothing, class T>
ATOMSPAN_FUNCTION void commit_element(T* element, typename Reducer::state held) {
  Reducer::template commit<thread_scope::device, Assume>(reinterpret_cast<number_t<T>*>(element),
                                                         held);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
