// Scopes, orders and assumptions.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE {

/// The threads among which an operation is atomic. One that a target lacks widens to the next.
enum class thread_scope { thread, warp, block, cluster, device, system };

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };

/// Promises that buy speed. Combine them with `|`.
enum class assume {
  nothing = 0,
  device_memory = 1,  ///< ordinary device or shared memory of this GPU
  no_subnormals = 2,  ///< no operand, stored value or result is subnormal
};

ATOMSPAN_FUNCTION constexpr assume operator|(assume a, assume b) {
  return static_cast<assume>(static_cast<int>(a) | static_cast<int>(b));
}

/// An order known at compile time, so that an operation can refuse it.
template <memory_order Order>
struct order_constant {
  ATOMSPAN_FUNCTION constexpr operator memory_order() const { return Order; }
};

namespace order {
ATOMSPAN_CONSTANT order_constant<memory_order::relaxed> relaxed{};
ATOMSPAN_CONSTANT order_constant<memory_order::acquire> acquire{};
ATOMSPAN_CONSTANT order_constant<memory_order::release> release{};
ATOMSPAN_CONSTANT order_constant<memory_order::acq_rel> acq_rel{};
ATOMSPAN_CONSTANT order_constant<memory_order::seq_cst> seq_cst{};
}  // namespace order

namespace detail {

template <assume Assume, assume Promise>
inline constexpr bool assumes = (Assume | Promise) == Assume;

/// Whether the caller of a read-modify-write takes the previous value.
enum class result { wanted, unused };

ATOMSPAN_FUNCTION constexpr bool acquires(memory_order order) {
  return order != memory_order::relaxed && order != memory_order::release;
}

ATOMSPAN_FUNCTION constexpr bool releases(memory_order order) {
  return order != memory_order::relaxed && order != memory_order::acquire;
}

/// The part of `order` that a read can have.
ATOMSPAN_FUNCTION constexpr memory_order for_read(memory_order order) {
  if (order == memory_order::acq_rel) return memory_order::acquire;
  return order == memory_order::release ? memory_order::relaxed : order;
}

/// The part of `order` that a write can have.
ATOMSPAN_FUNCTION constexpr memory_order for_write(memory_order order) {
  if (order == memory_order::acq_rel) return memory_order::release;
  return order == memory_order::acquire ? memory_order::relaxed : order;
}

/// The weakest order that gives both.
ATOMSPAN_FUNCTION constexpr memory_order both(memory_order a, memory_order b) {
  if (a == memory_order::seq_cst || b == memory_order::seq_cst) return memory_order::seq_cst;
  if (a == b || b == memory_order::relaxed) return a;
  return a == memory_order::relaxed ? b : memory_order::acq_rel;
}

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
