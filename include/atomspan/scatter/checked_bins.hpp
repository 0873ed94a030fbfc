// The bins of a thread's group of updates. Their loads overlap, and they share one way to report.
#pragma once

#include <atomspan/scatter/kernel_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Logs or notes the index of each update whose bit is set.
template <class Keys>
ATOMSPAN_DEVICE void report_bad_indices(const Keys& keys, const call_state& call,
                                        group<index_t> updates, unsigned bad) {
  ATOMSPAN_NO_UNROLL
  for (; Keys::may_fault && bad != 0; bad /= 2) {
    if (bad % 2 != 0)
      detail::report_update(keys, call, keys.index(updates.item[0]), updates.item[0]);
    // Shifting keeps the array in registers.
    ATOMSPAN_UNROLL
    for (int i = 1; i < group_size; ++i) updates.item[i - 1] = updates.item[i];
  }
}

/// As `checked_bin`, with a bit in `reporting` for each. One that is past the last has `no_bin`.
template <class Keys>
ATOMSPAN_DEVICE group<index_t> checked_bins(const Keys& keys, const call_state& call,
                                            const group<index_t>& updates, unsigned reporting) {
  typename Keys::index_type indices[group_size];
  group<index_t> bins;
  ATOMSPAN_UNROLL
  for (int i = 0; i < group_size; ++i) {
    const auto site = keys.site_of(updates.item[i] < keys.updates() ? updates.item[i] : 0);
    indices[i] = *site.index;
    bins.item[i] = site.first_bin;
  }
  unsigned bad = 0;
  ATOMSPAN_UNROLL
  for (int i = 0; i < group_size; ++i) {
    const bool exists = updates.item[i] < keys.updates();
    const axis_position found = keys.resolved(indices[i]);
    bins.item[i] =
        exists && found.valid ? bins.item[i] + found.at * keys.bin_step() : no_bin<index_t>;
    bad |= exists && !found.valid ? 1U << i : 0;
  }
  detail::report_bad_indices(keys, call, updates, bad & reporting);
  return bins;
}

inline constexpr unsigned whole_group_bits = (1U << group_size) - 1;

ATOMSPAN_DEVICE group<index_t> updates_from(index_t first) {
  group<index_t> updates;
  for (index_t& update : updates.item) update = first++;
  return updates;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
