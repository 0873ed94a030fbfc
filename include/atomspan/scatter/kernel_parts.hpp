// What the kernels share: their setting, and wide loads.
#pragma once

#include <atomspan/reduce/block_table.hpp>
#include <atomspan/scatter/notes.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct kernel_setting {
  /// A streaming kernel leaves the output alone after a bad index, and gives way to buckets.
  ATOMSPAN_DEVICE bool is_called_off() const {
    return call.notes != nullptr &&
           ((is_checked && call.notes->has_bad_index()) || call.notes->prefers_buckets != 0);
  }

  table_shape table;
  unsigned rounds_per_flush;
  bool is_checked;  // by an earlier kernel
  call_state call;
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
ATOMSPAN_DEVICE auto load_spaced(const T* first, index_t stride, int count) {
  using Number = number_t<T>;
  group<Number> loaded{};
  ATOMSPAN_UNROLL
  for (int i = 0; i < group_size; ++i) {
    if (i < count) loaded.item[i] = *reinterpret_cast<const Number*>(first + i * stride);
  }
  return loaded;
}

/// The same, in one load if it can.
template <class T>
ATOMSPAN_DEVICE auto load_group(const T* first, index_t stride, int count) {
  return count == group_size && detail::starts_group(first, stride)
             ? detail::load_whole_group(first)
             : detail::load_spaced(first, stride, count);
}

/// Updates whose indices can be loaded in whole groups, and give their bins by one rule. The bins
/// have 32 bits.
template <class Index>
struct plain_run {
  ATOMSPAN_DEVICE bool exists() const { return indices != nullptr; }

  /// The bins of the group that starts so far in, or `no_bin` for any index off the axis.
  ATOMSPAN_DEVICE group<unsigned> bins_at(unsigned offset) const {
    const auto loaded = detail::load_whole_group(indices + offset);
    group<unsigned> bins;
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      const auto index = static_cast<unsigned>(loaded.item[i]);
      const bool is_inside = sizeof(Index) == 4 ? index < extent : within(loaded.item[i], extent);
      bins.item[i] = is_inside ? first_bin + index * step : no_bin<unsigned>;
    }
    return bins;
  }

  const Index* indices;
  unsigned extent;
  unsigned first_bin;
  unsigned step;
};

/// Of `count` updates that exist. They are none if they are not on one stretch of the indexed axis.
template <class Keys, class Index = typename Keys::index_type>
ATOMSPAN_DEVICE plain_run<Index> plain_run_of(const Keys& keys, index_t first, unsigned count) {
  const Index* const indices = &keys.index(first);
  const bool is_plain = keys.are_in_one_run(first, first + count - 1) &&
                        detail::starts_group(indices, keys.index_step());
  return {is_plain ? indices : nullptr, static_cast<unsigned>(keys.extent),
          static_cast<unsigned>(keys.first_bin(first)), static_cast<unsigned>(keys.bin_step())};
}

template <class To, class From>
ATOMSPAN_DEVICE group<To> converted_group(const group<From>& values) {
  group<To> made;
  ATOMSPAN_UNROLL
  for (int i = 0; i < group_size; ++i) made.item[i] = converted<To>(values.item[i]);
  return made;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
