// Sums by key, in a hash table with linear probing.
#pragma once

#include "benchmarks/nvidia/application.hpp"

namespace bench {

/// What it found there. No key is 0, which marks a free slot.
template <written How>
__device__ int claim(device_span<int> keys, unsigned place, int key) {
  int found = 0;
  if constexpr (How == written::with_atomspan) {
    const auto ring = atomspan::with_bounds<atomspan::bounds::periodic>(keys);
    device_view(ring)[atomspan::as_index(place)].compare_exchange_strong(found, key);
  } else {
    int& slot = keys.data()[place & static_cast<unsigned>(keys.size() - 1)];
    if constexpr (How == written::plainly) {
      found = atomicCAS(&slot, 0, key);
    } else {
      libcu_ref(slot).compare_exchange_strong(found, key, cuda::memory_order_relaxed);
    }
  }
  return found;
}

/// A slot's key is read first, since most rows find their group already there.
template <written How>
__global__ void group_by(update_list<int> rows, device_span<int> keys, device_span<int> sums) {
  const int key = rows.keys[thread_number()] + 1;
  const int value = rows.values[thread_number()];
  const auto mask = static_cast<unsigned>(keys.size() - 1);
  const auto ring = atomspan::with_bounds<atomspan::bounds::periodic>(keys);
  auto place = static_cast<unsigned>(key) * 0x9e3779b1U;
  for (place ^= place >> 15;; ++place) {
    int found = How == written::with_atomspan
                    ? device_view(ring)[atomspan::as_index(place)].load()
                    : *static_cast<volatile int*>(keys.data() + (place & mask));
    if (found == 0) found = claim<How>(keys, place, key);
    if (found == 0 || found == key) break;
  }
  if constexpr (How == written::with_atomspan) {
    const auto sum_ring = atomspan::with_bounds<atomspan::bounds::periodic>(sums);
    device_view(sum_ring)[atomspan::as_index(place)].store_add(value);
  } else {
    add_to<How>(sums.data()[place & mask], value);
  }
}

inline void run_group_by() {
  constexpr int count = 1 << 24;
  constexpr int groups = 1 << 20;
  constexpr int slots = 2 * groups;
  const support::buffer<int> table(2 * slots);
  const device_span<int> both(table.data(), table.size());
  for (const key_pattern pattern : {keys::uniform, keys::power_law, keys::in_order}) {
    updates<int> rows(count, groups, pattern);
    const contender reference = rows.by(plain_add{});
    reference.reset();
    reference.run();
    std::vector<int> expected(groups);
    support::copy_bytes(expected.data(), rows.bins().data(), groups * sizeof(int));

    print_application(std::string("group-by, ") + pattern.name, [&]<written How> {
      contender made =
          rows.by_kernel(group_by<How>, count / block_threads, both.first(slots), both.last(slots));
      made.reset = [&] { support::zero_bytes(table.data(), table.bytes()); };
      made.check = [&] {
        const std::vector<int> held = table.read();
        std::vector<int> sums(groups);
        for (std::size_t slot = 0; slot < slots; ++slot) {
          if (held[slot] != 0) sums[static_cast<std::size_t>(held[slot] - 1)] = held[slots + slot];
        }
        if (sums != expected) throw std::runtime_error("wrong groups");
      };
      return made;
    });
  }
}

}  // namespace bench
