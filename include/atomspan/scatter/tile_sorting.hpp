// The steps of a counting sort in shared memory.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/kernel_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Gives each update in a thread's groups of a tile key_of(bin). False if an index is off its axis,
/// unless that `Drops` its update, which then gets `no_key`.
template <bool Drops, class Index, int Rounds, class KeyOf>
ATOMSPAN_DEVICE bool read_plain_keys(group<unsigned> (&keys)[Rounds], plain_run<Index> run,
                                     unsigned size, const KeyOf& key_of, unsigned no_key) {
  bool are_keys = true;
  ATOMSPAN_UNROLL
  for (int turn = 0; turn < Rounds; ++turn) {
    const unsigned round = static_cast<unsigned>(turn) * sorting_threads * group_size;
    keys[turn] = run.bins_at((round < size ? round : 0) + threadIdx.x * group_size);
    ATOMSPAN_UNROLL
    for (unsigned& key : keys[turn].item) {
      are_keys &= key != no_bin<unsigned> || Drops;
      key = key != no_bin<unsigned> || !Drops ? key_of(key) : no_key;
    }
  }
  return are_keys;
}

/// Turns each bucket's count into its start, which `starts` gets too, and adds the count to its
/// total. One more cursor follows, for what has no bucket. Returns its start. Every thread must
/// call it.
template <class Notes, class Total>
ATOMSPAN_DEVICE unsigned start_buckets(Notes& notes, unsigned* cursors, unsigned buckets,
                                       unsigned short* starts, Total* totals) {
  const unsigned each = (buckets + sorting_threads - 1) / sorting_threads;
  const unsigned first = threadIdx.x * each;
  const unsigned last = first < buckets ? first + each : first;
  unsigned own = 0;
  ATOMSPAN_NO_UNROLL
  for (unsigned bucket = first; bucket < last; ++bucket) own += cursors[bucket];
  const running_sum sum = notes.sum(own);
  unsigned start = sum.before;
  ATOMSPAN_NO_UNROLL
  for (unsigned bucket = first; bucket < last; ++bucket) {
    const unsigned count = cursors[bucket];
    cursors[bucket] = start;
    starts[bucket] = static_cast<unsigned short>(start);
    if (count != 0) store_with<thread_scope::device>(add_op{}, totals[bucket], Total{count});
    start += count;
  }
  if (threadIdx.x == 0) {
    cursors[buckets] = sum.total;
    starts[buckets] = static_cast<unsigned short>(sum.total);
  }
  return sum.total;
}

/// The next turns of the cursors that the first `count` keys name by their bits from `shift` up.
ATOMSPAN_DEVICE group<unsigned> take_turns(unsigned* cursors, const group<unsigned>& keys,
                                           int shift, int count = group_size) {
  // On keys in order, a warp's lanes all queue for one cursor, and should do so less often.
  unsigned differing = 0;
  ATOMSPAN_UNROLL
  for (const unsigned key : keys.item) differing |= key ^ keys.item[0];
  group<unsigned> turns{};
  if (differing >> shift == 0 && count >= group_size) {
    const unsigned first =
        fetch_add<thread_scope::block>(cursors[keys.item[0] >> shift], unsigned{group_size});
    ATOMSPAN_UNROLL
    for (unsigned i = 0; i < group_size; ++i) turns.item[i] = first + i;
  } else {
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      if (i < count)
        turns.item[i] = fetch_add<thread_scope::block>(cursors[keys.item[i] >> shift], 1U);
    }
  }
  return turns;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
