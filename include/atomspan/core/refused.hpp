// A parameter that takes nothing, and says why.
//
// A static_assert would hide a mistake from `requires`, and an absent overload would not explain
// it. With a deleted conversion `requires` is false, and the first error names the reason.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

namespace mistake {
struct an_index_must_be_an_integer_so_round_and_cast_it;
struct give_one_index_for_each_axis_or_take_a_row_or_a_slice;
struct const_elements_cannot_be_updated_so_drop_the_const_or_only_load;
struct include_atomspan_half_hpp_or_specialise_enable_half_or_enable_bfloat16;
struct pass_plain_spans_as_make_span_in_interop_hpp_gives;
}  // namespace mistake

/// It stands in for a T, so that the function's body adds no errors of its own.
template <class Why, class T = int>
struct refused {
  template <class Given>
  ATOMSPAN_HOST_DEVICE refused(const Given&) = delete;
  ATOMSPAN_HOST_DEVICE operator T() const;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
