// Assignment. Each bin's slot learns its last update, and only that row is then read and stored.
#pragma once

#include <atomspan/scatter/claim_plan.hpp>
#include <atomspan/scatter/notes.hpp>
#include <atomspan/scatter/row_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// For the updates [first, first + count). A slot has an update's number among them plus one, and
/// in a hash table that update's bin is its key.
struct claims {
  unsigned* slots;
  unsigned hashed_slots;  // 0 if a bin is its own slot
  index_t first;
  unsigned count;
};

/// It goes backward, so that most updates of a hot bin only read.
template <class Keys>
static __global__ void claim_bins(Keys keys, claims made, call_state call, bool reports) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= made.count) return;
  const unsigned own = made.count - thread;
  const index_t update = made.first + own - 1;
  const index_t bin = detail::checked_bin(keys, call, keys.index(update), update, reports);
  if (bin == no_bin<index_t>) return;
  index_t slot = bin;
  if (made.hashed_slots != 0) {
    const lib::uint64_t mixed = mixed_bits(bin);
    const lib::uint64_t again = mixed_bits(static_cast<index_t>(mixed ^ mixed >> 32));
    for (slot = static_cast<index_t>((again >> 32) * made.hashed_slots >> 32);;
         slot = slot + 1 == made.hashed_slots ? 0 : slot + 1) {
      unsigned held = load_word<thread_scope::device>(made.slots[slot]);
      if (held == 0) held = swap_word<thread_scope::device>(made.slots[slot], 0U, own);
      if (held == 0) return;
      if (keys.bin_at(made.first + held - 1) == bin) break;
    }
  }
  raise_to<thread_scope::device>(made.slots[slot], own);
}

template <class Job>
static __global__ void store_claimed(Job job, claims made, row_parts parts,
                                     const call_notes* notes) {
  if (notes->has_bad_index()) return;
  parts.for_each([&](index_t slot, index_t first_column) ATOMSPAN_INLINED {
    const unsigned held = made.slots[slot];
    if (held == 0) return;
    const index_t update = made.first + held - 1;
    const index_t bin = made.hashed_slots != 0 ? job.bin_at(update) : slot;
    const index_t row = job.value_row(update);
    typename Job::value_type loaded[group_size] = {};
    parts.for_columns(first_column, [&](int i, index_t column)
                                        ATOMSPAN_INLINED { loaded[i] = job.number(row, column); });
    parts.for_columns(first_column, [&](int i, index_t column)
                                        ATOMSPAN_INLINED { job.out(bin, column) = loaded[i]; });
  });
}

}  // namespace ATOMSPAN_NAMESPACE::detail
