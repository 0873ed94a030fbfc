// What the tests of exact sums share.
#pragma once

#include <doctest/doctest.h>

#include <bit>
#include <vector>

#include <atomspan/exact_sums.hpp>

#include "support/buffer.hpp"
#include "support/here.hpp"
#include "support/launch.hpp"
#include "tests/support/machine.hpp"

namespace testing {

using atomspan::index_t;

/// Every sum, in row-major order.
template <class T, int Rank, atomspan::fixed_range Range>
std::vector<T> rounded(const atomspan::exact_sums<T, Rank, Range>& sums) {
  const auto shape = sums.view();
  const support::buffer<T> out(shape.size());
  [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
    sums.round_into(atomspan::device_span(out.data(), shape.extent(Axis)...));
  }(std::make_integer_sequence<int, Rank>{});
  return out.read();
}

inline std::vector<std::int64_t> read(atomspan::device_span<std::int64_t> words) {
  std::vector<std::int64_t> copy(static_cast<std::size_t>(words.size()));
  support::copy_bytes(copy.data(), words.data(), 8 * copy.size());
  return copy;
}

inline void write(atomspan::device_span<std::int64_t> words,
                  const std::vector<std::int64_t>& values) {
  support::copy_bytes(words.data(), values.data(), 8 * values.size());
}

struct launch_shape {
  unsigned blocks;
  unsigned width;
  unsigned height = 1;
};

inline constexpr index_t storage_bytes = 16384;

#if GPU_BUILD
template <class Body>
__global__ void in_shape(Body body) {
  __shared__ char storage[storage_bytes];
  const index_t threads = blockDim.x * blockDim.y;
  body(blockIdx.x * threads + threadIdx.y * blockDim.x + threadIdx.x, gridDim.x * threads, storage);
}
#endif

/// Calls body(thread, threads, the block's storage) in each. On the host, a block is one thread.
template <class Body>
void run_in_shape(launch_shape shape, const Body& body) {
#if GPU_BUILD
  support::run_kernel(in_shape<Body>, {shape.blocks, dim3(shape.width, shape.height)}, body);
#else
  support::launch(shape.blocks, [&](index_t block) {
    char storage[storage_bytes];
    body(block, shape.blocks, storage);
  });
#endif
}

}  // namespace testing
