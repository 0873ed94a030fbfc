// What the applications share: their three spellings, and a row of the table.
#pragma once

#include <cuda/atomic>

#include <atomspan/atomspan.hpp>

#include "benchmarks/updates.hpp"

namespace bench {

using atomspan::device_span;

enum class written { with_atomspan, plainly, with_libcu };

__device__ auto device_view(auto span) {
  return atomspan::relaxed_view<atomspan::thread_scope::device>(span);
}

template <class T>
__device__ cuda::atomic_ref<T, cuda::thread_scope_device> libcu_ref(T& object) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(object);
}

/// The span itself with atomspan, and else its bare pointer.
template <written How>
__device__ auto array_of(auto span) {
  if constexpr (How == written::with_atomspan) {
    return span;
  } else {
    return span.data();
  }
}

/// For the two peers.
template <written How, class T>
__device__ void add_to(T& cell, T value) {
  if constexpr (How == written::plainly) {
    atomicAdd(&cell, value);
  } else {
    libcu_ref(cell).fetch_add(value, cuda::memory_order_relaxed);
  }
}

__device__ inline int thread_number() {
  return static_cast<int>(blockIdx.x * block_threads + threadIdx.x);
}

inline unsigned blocks_for(std::int64_t threads) {
  return static_cast<unsigned>((threads + block_threads - 1) / block_threads);
}

/// `make.operator()<How>()` gives the contender that is written so.
template <class Make>
void print_application(const std::string& name, const Make& make) {
  const std::vector<timing> times =
      many_timings({make.template operator()<written::with_atomspan>(),
                    make.template operator()<written::plainly>(),
                    make.template operator()<written::with_libcu>()});
  std::printf("| %s |", name.c_str());
  for (const timing each : times) std::printf(" %.3g, %.3g |", each.median, each.slow);
  std::printf(" %.2fx, %.2fx |\n", times[1].median / times[0].median,
              times[1].slow / times[0].slow);
  record_case(name, times[0], "plain CUDA", times[1]);
  record_case(name, times[0], "libcu++", times[2]);
}

}  // namespace bench
