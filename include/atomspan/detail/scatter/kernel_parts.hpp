// What the element and row kernels share: wide loads, bad indices, and the way to global memory.
#pragma once

#include <atomspan/detail/logged_faults.hpp>
#include <atomspan/detail/scatter/block_table.hpp>
#include <atomspan/detail/scatter/job.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr unsigned scatter_threads = 1024;

/// A thread takes this many neighbours at a time, in one load where it can.
inline constexpr int group_size = 4;

template <class Key>
inline constexpr Key no_bin = static_cast<Key>(-1);

struct kernel_setting {
  table_shape table;
  unsigned rounds_per_flush;  // a cache is emptied now and then, in case the hot keys change
  bool device_memory;         // whether assume::device_memory holds for the output
  fault_record* faults;       // null if the indices are known to be good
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
  if (reports) setting.faults->add(job.fault_of(index));
  return no_bin<index_t>;
}

/// Sums of halves are multiples of 2^-24, so as floats they are never subnormal.
template <class Job>
inline constexpr assume known_of =
    one_of<number_t<typename Job::value_type>, binary16> && one_of<typename Job::op, add_op>
        ? assume::no_subnormals
        : assume::nothing;

template <class Job, class T, class Partial>
ATOMSPAN_DEVICE void commit_to_output(const kernel_setting& setting, T& element, Partial partial) {
  if (target::device_memory_is_faster && setting.device_memory) {
    detail::commit<typename Job::op, known_of<Job> | assume::device_memory>(
        __builtin_addressof(element), partial);
  } else {
    detail::commit<typename Job::op, known_of<Job>>(__builtin_addressof(element), partial);
  }
}

ATOMSPAN_DEVICE void* dynamic_shared_memory() {
  extern __shared__ __attribute__((aligned(16))) unsigned char atomspan_table[];
  return atomspan_table;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
