// How a job of rows stands for a scatter of any rank.
//
// The axes that are neither the indexed one nor the row make batches. Updates are counted through
// all the batches, and every array is seen as rows at even distances, of which only some may be its
// own. Then a row's number is a linear function of the update's coordinates.
#pragma once

#include <atomspan/scatter/sizes.hpp>
#include <atomspan/span/layout.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Divides numbers that are not negative, by one multiplication.
class divisor {
 public:
  divisor() = default;
  explicit divisor(index_t value)
      : shift_(bits_for(value)),
        factor_(static_cast<lib::uint64_t>((__uint128_t{1} << (63 + shift_)) / to_word(value)) +
                1) {}

  ATOMSPAN_FUNCTION index_t quotient_of(index_t number) const {
    const auto high = static_cast<lib::uint64_t>(__uint128_t{2 * to_word(number)} * factor_ >> 64);
    return static_cast<index_t>(high >> shift_);
  }

 private:
  int shift_ = 0;
  lib::uint64_t factor_ = 0;
};

/// A linear function of an update's coordinates. It weighs the update's number, and its quotients
/// by each extent in turn, which saves taking remainders.
template <int Rank>
struct linear_form {
  /// Whether it gives the update's own number.
  ATOMSPAN_FUNCTION bool is_identity() const {
    index_t others = first;
    ATOMSPAN_UNROLL
    for (int axis = 1; axis < Rank; ++axis) others |= weights[axis];
    return weights[0] == 1 && others == 0;
  }

  index_t first = 0;
  per_axis<Rank> weights;
};

template <int Rank>
struct update_axes {
  ATOMSPAN_FUNCTION index_t at(const linear_form<Rank>& form, index_t update) const {
    // The terms may overflow, though their sum does not. Axes past the count weigh nothing.
    lib::uint64_t total = to_word(form.first) + to_word(update) * to_word(form.weights[0]);
    ATOMSPAN_UNROLL
    for (int axis = 1; axis < Rank; ++axis) {
      update = extents[axis - 1].quotient_of(update);
      total += to_word(update) * to_word(form.weights[axis]);
    }
    return static_cast<index_t>(total);
  }

  int count = 1;
  divisor extents[static_cast<unsigned>(Rank)];  // from the innermost
};

template <int Rank>
struct batch_map {
  update_axes<Rank> axes;
  linear_form<Rank> index;
  linear_form<Rank> value_row;
  linear_form<Rank> first_bin;
  linear_form<Rank> repeat;  // zero for the first of the updates that share an index
  index_t bin_step = 1;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
