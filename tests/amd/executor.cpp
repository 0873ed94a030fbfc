// The executor shows the faults that it is there to show.
#include <doctest/doctest.h>

#include <set>

#include <atomspan/block_accumulator.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"
#include "tests/amd/kinds.hpp"

using namespace atomspan;
using namespace testing;
namespace amd = atomspan::detail::gpu_backend;

namespace {

void take_tickets(int* counter, int* tickets) {
  tickets[blockIdx.x * blockDim.x + threadIdx.x] = make_relaxed_ref(*counter)++;
}

std::vector<int> tickets_under(unsigned seed) {
  const changed_settings settings;
  settings->seed = seed;
  const support::buffer<int> counter(1);
  const support::buffer<int> tickets(8 * 300);
  support::run_kernel(take_tickets, {8, 300}, counter.data(), tickets.data());
  return tickets.read();
}

void add_in_two_steps(int* counter, int times) {
  const auto ref = make_relaxed_ref(*counter);
  for (int i = 0; i < times; ++i) ref = ref + 1;
}

void count_right_neighbours(int* right, bool waits) {
  __shared__ unsigned blocks[200];
  blocks[threadIdx.x] = blockIdx.x;
  if (waits) __syncthreads();
  for (int i = 0; i < 10; ++i)
    make_relaxed_ref(*right) += blocks[(threadIdx.x + 1) % 200] == blockIdx.x ? 1 : 0;
}

void use_lanes(unsigned long long* votes, unsigned* below) {
  votes[threadIdx.x] = amd::lanes_where(threadIdx.x % 2 == 1);
  below[threadIdx.x] = amd::from_lane_below(threadIdx.x, 3);
}

/// Odd lanes form groups, and all lanes then meet again.
void diverge(unsigned* sizes, unsigned long long* votes) {
  if (threadIdx.x % 2 == 1) {
    const amd::converged_lanes lanes;
    sizes[threadIdx.x] = static_cast<unsigned>(amd::count_of(lanes.where(true)));
  }
  votes[threadIdx.x] = amd::lanes_where(true);
}

void nothing() {}

}  // namespace

TEST_CASE("a seed decides the interleaving") {
  CHECK(tickets_under(5) == tickets_under(5));
  CHECK(tickets_under(5) != tickets_under(6));
}

TEST_CASE("threads switch between two atomics, and so do blocks") {
  constexpr int times = 5000;
  for (const support::grid shape : {support::grid{1, 2}, support::grid{2, 1}}) {
    const support::buffer<int> counter(1);
    support::run_kernel(add_in_two_steps, shape, counter.data(), times);
    CHECK(counter.read()[0] < 2 * times);
  }
}

TEST_CASE("each block has its own shared memory, and a missing barrier shows") {
  for (const bool waits : {true, false}) {
    const support::buffer<int> right(1);
    support::run_kernel(count_right_neighbours, {9, 200}, right.data(), waits);
    CHECK((right.read()[0] == 9 * 200 * 10) == waits);
  }
}

TEST_CASE("votes and shuffles span one wavefront") {
  const changed_settings settings;
  for (const unsigned lanes : {32U, 64U}) {
    settings->lanes = lanes;
    const support::buffer<unsigned long long> votes(132);
    const support::buffer<unsigned> below(132);
    support::run_kernel(use_lanes, {1, 132}, votes.data(), below.data());
    CHECK(votes.read()[0] == 0xaaaaaaaaaaaaaaaa >> (64 - lanes));
    CHECK(votes.read()[131] == 0xa);
    CHECK(below.read()[34] == (lanes == 32 ? 34 : 31));
    CHECK(below.read()[67] == 64);
  }
}

TEST_CASE("divergent lanes form whole and partial groups, and meet again") {
  const unsigned lanes = executor::settings().lanes;
  std::set<unsigned> seen;
  for (int round = 0; round < 10; ++round) {
    const support::buffer<unsigned> sizes(1024);
    const support::buffer<unsigned long long> votes(1024);
    support::run_kernel(diverge, {1, 1024}, sizes.data(), votes.data());
    CHECK(votes.read() == std::vector(1024, ~0ULL >> (64 - lanes)));
    for (std::size_t odd = 1; odd < 1024; odd += 2) seen.insert(sizes.data()[odd]);
  }
  CHECK(*seen.begin() > 0);
  CHECK(*seen.begin() < lanes / 2);
  CHECK(*seen.rbegin() == lanes / 2);
}

TEST_CASE("a block has at most 1024 threads and 64 KiB") {
  CHECK_NOTHROW(support::run_kernel(nothing, {1, 1024, 65536}));
  CHECK_THROWS(support::run_kernel(nothing, {1, 1025}));
  CHECK_THROWS(support::run_kernel(nothing, {1, 1, 65537}));
  CHECK(GPU(GetLastError)() != GPU(Success));
}
