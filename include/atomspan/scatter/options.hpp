// What a scatter can be asked for, beyond the operations of an atomic reference.
#pragma once

#include <atomspan/core/operations.hpp>
#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE {

struct scatter_options {
  /// Of the output, along which the indices point. A negative one counts from the last.
  index_t axis = 0;
  /// Whether the old value of an element that an index names takes no part.
  bool replace = false;
};

namespace detail {
namespace exposed {
struct unordered_add_op {};
struct mean_op {};
struct assign_op {};
}  // namespace exposed

/// The operation that combines two updates.
template <class Op>
using in_any_grouping = lib::conditional_t<one_of<Op, unordered_add_op, mean_op>, add_op, Op>;

template <class Op>
concept scatter_operation = operation<in_any_grouping<Op>> || one_of<Op, assign_op>;
}  // namespace detail

// These are for scatter only.
namespace op {
/// Floating sums in no fixed order, where `add` gives the exact sum, rounded once.
inline constexpr detail::unordered_add_op unordered_add{};
/// The exact sum of an element's updates, as a double, over their count. It always replaces.
inline constexpr detail::mean_op mean{};
/// The last update wins, as in NumPy's `out[indices] = values`.
inline constexpr detail::assign_op assign{};
}  // namespace op

}  // namespace ATOMSPAN_NAMESPACE
