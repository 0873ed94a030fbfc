// What the kernels of one call tell each other, and what becomes of a bad index.
#pragma once

#include <atomspan/reduce/runs.hpp>
#include <atomspan/scatter/job.hpp>
#include <atomspan/scatter/words.hpp>
#include <atomspan/views/watched.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The least and greatest of some numbers. It is empty when all its bytes are zero.
struct extremes {
  ATOMSPAN_FUNCTION bool empty() const { return least_complement == 0; }
  ATOMSPAN_FUNCTION int least() const { return static_cast<int>(~least_complement); }
  ATOMSPAN_FUNCTION int greatest() const { return static_cast<int>(most); }

  /// Atomically. Most calls only read, and unlike two of `raise_to`, the loads overlap.
  template <thread_scope Scope>
  ATOMSPAN_DEVICE void include(int low, int high) {
    const extremes seen{load_word<Scope>(least_complement), load_word<Scope>(most)};
    const extremes own{~static_cast<unsigned>(low), static_cast<unsigned>(high)};
    if (seen.least_complement < own.least_complement)
      store_with<Scope>(maximum_op{}, least_complement, own.least_complement);
    if (seen.most < own.most) store_with<Scope>(maximum_op{}, most, own.most);
  }

  unsigned least_complement;
  unsigned most;
};

/// The head of a call's scratch, which starts as zeros.
struct call_notes {
  ATOMSPAN_FUNCTION bool has_bad_index() const { return first_bad_complement != 0; }
  /// Zero after a bad index. It has no branch, so that all the notes take one trip to memory.
  template <class Count>
  ATOMSPAN_FUNCTION Count unless_stopped(Count count) const {
    return count * Count{!has_bad_index()};
  }

  unsigned long long first_bad_complement;
  unsigned long long rows_and_lists;  // of the groups so far, in the low and high half
  unsigned long long long_and_medium_groups;
  unsigned class_sizes[32];  // of the early lists: the medium groups, and the long ones' pieces
  unsigned early_lists;
  unsigned is_ordered;  // whether the runs have been listed as the groups
  extremes positions;   // of the terms that are finite and not zero
  extremes planes;      // of the slab, that are in use
  unsigned has_specials;
  unsigned prefers_buckets;
  unsigned has_other_bits;  // whether a value equals its element's extreme, but not bit for bit
  alignas(16) unsigned char scalar[32];  // repeated, so that it can be read as rows are
};

struct call_state {
  template <class T>
  ATOMSPAN_FUNCTION T* at(index_t offset) const {
    return reinterpret_cast<T*>(reinterpret_cast<char*>(notes) + offset);
  }

  call_notes* notes;     // null if there is no scratch
  fault_record* faults;  // null if a bad index is to stop the call
  bool device_memory;    // whether assume::device_memory holds for the output
};

/// One block zeroes the first bytes of the scratch, which hold the notes.
ATOMSPAN_DEVICE void clear_in_block(const call_state& call, index_t bytes) {
  ATOMSPAN_NO_UNROLL
  for (unsigned i = threadIdx.x; i < bytes / 4; i += blockDim.x) call.at<unsigned>(0)[i] = 0;
}

template <class Index>
ATOMSPAN_RARE_DEVICE void report_bad_index(call_state call, Index index, int axis, index_t extent,
                                           index_t update) {
  if (call.faults != nullptr) {
    call.faults->add(index_fault(index, axis, extent));
  } else {
    raise_to<thread_scope::device>(call.notes->first_bad_complement, ~to_word(update));
  }
}

template <class Keys>
ATOMSPAN_DEVICE void report_update(const Keys& keys, const call_state& call,
                                   typename Keys::index_type index, index_t update) {
  if (keys.is_first_use(update))
    report_bad_index(call, index, Keys::has_rows ? keys.axis : 0, keys.extent, update);
}

/// The bin of an update, or `no_bin`. A bad index is logged or noted, if it `reports`.
template <class Keys>
ATOMSPAN_DEVICE index_t checked_bin(const Keys& keys, const call_state& call,
                                    typename Keys::index_type index, index_t update, bool reports) {
  const axis_position bin = keys.bin_of(index, update);
  if (bin.valid) [[likely]]
    return bin.at;
  if (Keys::may_fault && reports) detail::report_update(keys, call, index, update);
  return no_bin<index_t>;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
