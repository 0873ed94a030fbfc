// The positions of extremes that are in the output already.
#pragma once

#include <atomspan/scatter/notes.hpp>
#include <atomspan/scatter/row_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// `notes` is null if there is no update.
template <int Rank>
static __global__ void clear_positions(bare_span<lib::int64_t, Rank> positions, bool is_dense,
                                       call_notes* notes) {
  const index_t first = index_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (first == 0 && notes != nullptr) notes->has_other_bits = 0;
  for (index_t i = first; i < positions.size(); i += index_t{gridDim.x} * blockDim.x)
    (is_dense ? positions.data()[i] : positions.whole().begin()[i]) = -1;
}

/// As an unsigned number, -1 is beyond every position. Zeros and NaNs may be equal to the extreme
/// without having its bits. Only then does a second launch, which `settles`, store the first one's.
template <class Job, int Rank>
static __global__ void find_positions(Job job, position_map<Rank> positions, row_parts parts,
                                      call_notes* notes, bool settles) {
  using Number = typename Job::value_type;
  constexpr thread_scope device = thread_scope::device;
  if (settles && notes->has_other_bits == 0) return;
  parts.for_each([&](index_t update, index_t first_column) ATOMSPAN_INLINED {
    const auto index = job.index(update);
    const index_t row = job.value_row(update);
    Number values[group_size] = {};
    parts.for_columns(first_column, [&](int i, index_t column)
                                        ATOMSPAN_INLINED { values[i] = job.number(row, column); });
    const axis_position bin = job.bin_of(index, update);
    if (!bin.valid) return;
    Number found[group_size] = {};
    parts.for_columns(first_column, [&](int i, index_t column) ATOMSPAN_INLINED {
      if (!settles) found[i] = job.out(bin.at, column);
    });
    parts.for_columns(first_column, [&](int i, index_t column) ATOMSPAN_INLINED {
      if (!settles && !holds_extreme(values[i], found[i])) return;
      const auto place = to_word(job.batches.axes.at(positions.place, update));
      auto* const position =
          word_at(positions.row_of(job, index, update) + column * positions.column_step);
      if (settles) {
        if (*position == place) job.out(bin.at, column) = values[i];
        return;
      }
      if (load_word<device>(*position) > place) store_with<device>(minimum_op{}, *position, place);
      if (to_word(values[i]) != to_word(found[i])) raise_to<device>(notes->has_other_bits, 1U);
    });
  });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
