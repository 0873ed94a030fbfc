// What the element and row kernels share: wide loads, bad indices, and the way to global memory.
#pragma once

#include <atomspan/reduce/block_table.hpp>
#include <atomspan/reduce/runs.hpp>
#include <atomspan/scatter/job.hpp>
#include <atomspan/views/watched.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct kernel_setting {
  table_shape table;
  unsigned rounds_per_flush;
  bool device_memory;    // whether assume::device_memory holds for the output
  fault_record* faults;  // null if no index can be a fault
};

template <class Number>
struct alignas(sizeof(Number) * group_size < 16 ? sizeof(Number) * group_size : 16) group {
  Number item[group_size];
};

template <class T>
ATOMSPAN_DEVICE bool starts_group(const T* first, index_t stride) {
  return stride == 1 && detail::misalignment(first, alignof(group<number_t<T>>)) == 0;
}

template <class T>
ATOMSPAN_DEVICE auto load_whole_group(const T* first) {
  return *reinterpret_cast<const group<number_t<T>>*>(first);
}

/// The first `count` items, `stride` apart. The others are zero.
template <class T>
ATOMSPAN_DEVICE auto load_group(const T* first, index_t stride, int count) {
  using Number = number_t<T>;
  if (count == group_size && detail::starts_group(first, stride))
    return detail::load_whole_group(first);
  group<Number> loaded{};
  ATOMSPAN_UNROLL
  for (int i = 0; i < group_size; ++i) {
    if (i < count) loaded.item[i] = *reinterpret_cast<const Number*>(first + i * stride);
  }
  return loaded;
}

/// The index's bin, or `no_bin` after logging it if `reports`.
template <class Job, class Index>
ATOMSPAN_DEVICE index_t checked_bin(const Job& job, const kernel_setting& setting, Index given,
                                    bool reports = true) {
  const auto index = static_cast<typename Job::index_type>(given);
  const axis_position bin = job.bin_of(index);
  if (bin.valid) [[likely]]
    return bin.at;
  if (Job::may_fault && reports) setting.faults->add(job.fault_of(index));
  return no_bin<index_t>;
}

template <class Reducer, class T>
ATOMSPAN_DEVICE void commit_to_output(const kernel_setting& setting, T& element,
                                      typename Reducer::state state) {
  T* const address = __builtin_addressof(element);
  if (target::device_memory_is_faster && setting.device_memory) {
    detail::commit_element<Reducer, Reducer::known | assume::device_memory>(address, state);
  } else {
    detail::commit_element<Reducer, Reducer::known>(address, state);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
