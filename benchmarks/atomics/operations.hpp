// The operations that the benchmark times, in the form that row.hpp describes.
#pragma once

#include <algorithm>

#include "benchmarks/atomics/row.hpp"

namespace bench {

using bits_t = std::uint64_t;

/// Operands of 1 to 8, whose sums are exact as floats too.
template <class T>
struct add : operation<T> {
  static T operand(bits_t bits, int /*index*/) { return static_cast<T>(1 + bits % 8); }
  static T serial(T a, T b) { return static_cast<T>(a + b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_add(value, order);
  }
};

template <class T>
struct fetched_add : add<T> {
  __device__ static T on_ref(const auto& ref, T value, auto order) {
    return ref.fetch_add(value, order);
  }
};

template <class T>
struct sub : add<T> {
  static T serial(T a, T b) { return static_cast<T>(a - b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_sub(value, order);
  }
};

template <class T>
struct bit_or : operation<T> {
  static T operand(bits_t bits, int /*index*/) {
    return static_cast<T>(T{1} << bits % (8 * sizeof(T)));
  }
  static T serial(T a, T b) { return static_cast<T>(a | b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_or(value, order);
  }
};

template <class T>
struct bit_xor : bit_or<T> {
  static T serial(T a, T b) { return static_cast<T>(a ^ b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_xor(value, order);
  }
};

template <class T>
struct bit_and : operation<T> {
  static T initial() { return static_cast<T>(~T{}); }
  static T operand(bits_t bits, int index) {
    return static_cast<T>(~bit_or<T>::operand(bits, index));
  }
  static T serial(T a, T b) { return static_cast<T>(a & b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_and(value, order);
  }
};

/// Operands of both signs, all over the range.
template <class T>
struct maximum : operation<T> {
  static T initial() { return std::numeric_limits<T>::lowest(); }
  static T operand(bits_t bits, int /*index*/) {
    return static_cast<T>(static_cast<std::int64_t>(bits));
  }
  static T serial(T a, T b) { return std::max(a, b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_max(value, order);
  }
};

template <class T>
struct minimum : maximum<T> {
  static T initial() { return std::numeric_limits<T>::max(); }
  static T serial(T a, T b) { return std::min(a, b); }
  __device__ static void on_ref(const auto& ref, T value, auto order) {
    ref.fetch_min(value, order);
  }
};

/// Every update of a bin writes the same value, so the result can be checked.
template <class T>
struct store : operation<T> {
  static T operand(bits_t /*bits*/, int index) { return static_cast<T>(index | 1); }
  static T serial(T /*stored*/, T value) { return value; }
  __device__ static void on_ref(const auto& ref, T value, auto order) { ref.store(value, order); }
};

template <class T>
struct exchange : store<T> {
  __device__ static T on_ref(const auto& ref, T value, auto order) {
    return ref.exchange(value, order);
  }
};

template <class T>
struct compare_exchange : store<T> {
  __device__ static T on_ref(const auto& ref, T value, auto order) {
    T expected{};
    ref.compare_exchange_strong(expected, value, order);
    return expected;
  }
};

template <class T>
struct load : store<T> {
  static T serial(T stored, T /*value*/) { return stored; }
  __device__ static T on_ref(const auto& ref, T /*value*/, auto order) { return ref.load(order); }
};

/// An operation that libcu++ does not have.
template <class Op>
struct ours_alone : Op {
  static constexpr bool has_libcu = false;
  static constexpr bool own_spelling = true;
};

}  // namespace bench
