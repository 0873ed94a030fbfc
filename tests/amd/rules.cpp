// Kernels that break the machine's rules, one in each case. rules.py reads how each ends.
#include <doctest/doctest.h>

#include <atomspan/block_accumulator.hpp>

#include "support/launch.hpp"

namespace amd = atomspan::detail::gpu_backend;

TEST_CASE("a vote by half the lanes") {
  support::launch(256, [](std::int64_t id) {
    if (id % 2 == 0) amd::lanes_where(true);
    __syncthreads();
  });
}

TEST_CASE("a vote against a shuffle") {
  support::launch(256, [](std::int64_t id) {
    if (id % 2 == 0) amd::lanes_where(true);
    if (id % 2 == 1) amd::from_lane(1, 0);
  });
}

TEST_CASE("a write past shared memory") {
  void (*const kernel)() = [] { static_cast<char*>(amd::dynamic_shared_memory())[100] = 1; };
  support::run_kernel(kernel, {1, 1, 100});
}

TEST_CASE("an instruction on a local") {
  support::launch(1, [](std::int64_t) {
    const unsigned own = 0;
    amd::load<atomspan::thread_scope::device>(&own, atomspan::memory_order::relaxed);
  });
}
