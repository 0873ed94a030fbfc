// Copies values whose columns lie far apart into dense rows, which groups can then read in any
// order.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A block takes a band of a few groups of columns, in as many rows as it has threads. A warp then
/// reads and writes whole sectors.
struct packing_shape {
  static constexpr unsigned threads = 256;
  static constexpr unsigned band = 4;

  packing_shape(index_t updates, index_t width)
      : groups(divided_up(width, group_size)),
        bands(divided_up(groups, band)),
        blocks(divided_up(updates, threads) * bands) {}

  index_t groups;  // in a row
  index_t bands;
  index_t blocks;
};

template <class Keys, class Input, int Lanes>
static __global__ void __launch_bounds__(packing_shape::threads)
    pack_rows(Keys keys, component_rows<const Input, Lanes> values, group<Input>* packed,
              packing_shape shape) {
  constexpr unsigned band = packing_shape::band;
  const auto bands = static_cast<unsigned>(shape.bands);
  const index_t own = index_t{blockIdx.x % bands} * band + threadIdx.x % band;
  const auto row_of = [&](unsigned turn) ATOMSPAN_INLINED {
    return index_t{blockIdx.x / bands} * shape.threads +
           (turn * shape.threads + threadIdx.x) / band;
  };
  if (own >= shape.groups) return;
  group<Input> loaded[band] = {};
  ATOMSPAN_UNROLL
  for (unsigned turn = 0; turn < band; ++turn) {
    const index_t row = keys.value_row(row_of(turn) < keys.updates() ? row_of(turn) : 0);
    ATOMSPAN_UNROLL
    for (int j = 0; j < group_size; ++j) {
      if (own * group_size + j < values.width)
        loaded[turn].item[j] = *values.at(row, own * group_size + j);
    }
  }
  ATOMSPAN_UNROLL
  for (unsigned turn = 0; turn < band; ++turn) {
    if (row_of(turn) < keys.updates()) packed[row_of(turn) * shape.groups + own] = loaded[turn];
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
