// Every arithmetic operation of a reference, chosen at run time so that one kernel serves a type.
#pragma once

#include <vector>

#include <atomspan/atomspan.hpp>

namespace testing {

// clang-format off
enum class operation {
  exchange, compare_exchange, add, sub, mul, min, max,
  bit_and, bit_or, bit_xor,
  inc, dec,
  fminimum, fmaximum, fminimum_num, fmaximum_num,
};

template <class T>
std::vector<operation> operations_of() {
  using enum operation;
  std::vector all = {exchange, compare_exchange, add, sub, mul, min, max};
  if constexpr (atomspan::atomic_floating<T>) {
    all.insert(all.end(), {fminimum, fmaximum, fminimum_num, fmaximum_num});
  } else {
    all.insert(all.end(), {bit_and, bit_or, bit_xor});
    if (static_cast<T>(-1) > 0) all.insert(all.end(), {inc, dec});
  }
  return all;
}

/// An exchange made of compare-exchanges, whose first guess is the operand.
template <class Ref, class T>
ATOMSPAN_HOST_DEVICE T swap_by_comparing(const Ref& ref, T operand) {
  T expected = operand;
  while (!ref.compare_exchange_strong(expected, operand)) {}
  return expected;
}

template <class Ref, class T>
ATOMSPAN_HOST_DEVICE T fetch(operation which, const Ref& ref, T v) {
  if (which == operation::compare_exchange) return swap_by_comparing(ref, v);
  if (which == operation::add) return ref.fetch_add(v);
  if (which == operation::sub) return ref.fetch_sub(v);
  if (which == operation::mul) return ref.fetch_mul(v);
  if (which == operation::min) return ref.fetch_min(v);
  if (which == operation::max) return ref.fetch_max(v);
  if constexpr (atomspan::atomic_floating<T>) {
    if (which == operation::fminimum) return ref.fetch_fminimum(v);
    if (which == operation::fmaximum) return ref.fetch_fmaximum(v);
    if (which == operation::fminimum_num) return ref.fetch_fminimum_num(v);
    if (which == operation::fmaximum_num) return ref.fetch_fmaximum_num(v);
  } else {
    if (which == operation::bit_and) return ref.fetch_and(v);
    if (which == operation::bit_or) return ref.fetch_or(v);
    if (which == operation::bit_xor) return ref.fetch_xor(v);
    if constexpr (static_cast<T>(-1) > 0) {
      if (which == operation::inc) return ref.fetch_inc(v);
      if (which == operation::dec) return ref.fetch_dec(v);
    }
  }
  return ref.exchange(v);
}

/// The form that returns nothing.
template <class Ref, class T>
ATOMSPAN_HOST_DEVICE void store(operation which, const Ref& ref, T v) {
  if (which == operation::add) return ref.store_add(v);
  if (which == operation::sub) return ref.store_sub(v);
  if (which == operation::mul) return ref.store_mul(v);
  if (which == operation::min) return ref.store_min(v);
  if (which == operation::max) return ref.store_max(v);
  if constexpr (atomspan::atomic_floating<T>) {
    if (which == operation::fminimum) return ref.store_fminimum(v);
    if (which == operation::fmaximum) return ref.store_fmaximum(v);
    if (which == operation::fminimum_num) return ref.store_fminimum_num(v);
    if (which == operation::fmaximum_num) return ref.store_fmaximum_num(v);
  } else {
    if (which == operation::bit_and) return ref.store_and(v);
    if (which == operation::bit_or) return ref.store_or(v);
    if (which == operation::bit_xor) return ref.store_xor(v);
    if constexpr (static_cast<T>(-1) > 0) {
      if (which == operation::inc) return ref.store_inc(v);
      if (which == operation::dec) return ref.store_dec(v);
    }
  }
  ref.store(v);
}
// clang-format on

}  // namespace testing
