// Tallies in global memory, where the parts that several blocks gathered for one element meet.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/commit.hpp>
#include <atomspan/scatter/group_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// An exact sum has words for the whole range of its type, in planes, and then its specials.
template <class Tally>
struct slab {
  using word = typename Tally::wide_word;
  static constexpr thread_scope scope = thread_scope::device;

  /// The planes of these two must be marked before the kernel ends.
  ATOMSPAN_DEVICE void add_digit(index_t cell, int plane, lib::int64_t digit) const {
    store_with<scope>(add_op{}, words[plane * cells + cell], digit);
  }
  /// Adds value * 2^position of the least unit.
  ATOMSPAN_DEVICE void add(index_t cell, lib::int64_t value, int position) const {
    for_each_piece(value, position, [&](int plane, lib::int64_t digit) ATOMSPAN_INLINED {
      add_digit(cell, plane, digit);
    });
  }

  /// For values at those positions.
  ATOMSPAN_DEVICE void mark(int lowest, int highest) const {
    notes->planes.include<scope>(lowest / 32, lesser(highest / 32 + 2, Tally::most_words - 1));
  }

  ATOMSPAN_DEVICE void add_specials(index_t cell, int kinds) const {
    word& held = words[Tally::most_words * cells + cell];
    if ((kinds & ~load_word<scope>(held)) != 0) store_with<scope>(or_op{}, held, word{kinds});
  }

  word* words;
  index_t cells;
  call_notes* notes;
};

/// With `groups`, the slab has a row for each of the long ones. Without, it is shaped as `out`, and
/// has no counts for a mean. Where a thread has columns `together`, a row holds every thread's
/// first, then every second, so that a warp's updates reach few sectors.
template <class Tally, class Output>
static __global__ void commit_slab(slab<Tally> sums, Output out, const large_group* groups,
                                   int together) {
  platform::follow_last_kernel();
  const call_notes& notes = *sums.notes;
  const extremes planes = notes.planes;
  const index_t in_groups = static_cast<unsigned>(notes.long_and_medium_groups) * out.width;
  const index_t cells = notes.unless_stopped(groups == nullptr ? sums.cells : in_groups);
  const index_t step = index_t{gridDim.x} * blockDim.x;
  for (index_t cell = index_t{blockIdx.x} * blockDim.x + threadIdx.x; cell < cells; cell += step) {
    const index_t row = cell / out.width;
    const index_t spread = (cell - row * out.width) * together;
    auto* const element =
        out.at(groups == nullptr ? row : groups[row].bin, spread % out.width + spread / out.width);
    const auto* const words = sums.words + cell;
    if constexpr (Tally::is_exact) {
      const int first = planes.empty() ? 0 : planes.least();
      const digit_window window{32 * first, planes.greatest() + 1 - first};
      const auto kinds = static_cast<int>(words[Tally::most_words * sums.cells]);
      const sum_words<const lib::int64_t> digits{words + first * sums.cells, sums.cells};
      // These loads go side by side, and those of the rounding then hit the cache.
      lib::int64_t any = kinds;
      ATOMSPAN_NO_UNROLL
      for (int plane = 0; plane < window.words; plane += group_size) {
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) any |= digits[lesser(plane + i, window.words - 1)];
      }
      const index_t count = Tally::averages ? groups[row].count : 0;
      if (any != 0 || count != 0) commit_digits<Tally>(element, digits, window, kinds, count);
    } else if (!Tally::is_blank(*words)) {
      detail::commit_element<typename Tally::reducer>(element, *words);
    }
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
