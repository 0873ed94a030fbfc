// Shapes that nvcc is known to miscompile when it can see a pointer's conversions, whatever the
// seed.
#include <doctest/doctest.h>

#include <atomspan/block_accumulator.hpp>
#include <atomspan/half.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

#if GPU_BUILD
namespace known {

using atomspan::device_span;
using atomspan::half;

template <class T>
__device__ __attribute__((noinline)) void tally(device_span<T> bins, const int* keys, int count) {
  for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) {
    atomspan::atomic_view(bins)[keys[i]] += T(1);
  }
}

/// Counts into global, shared and local memory, and leaves the three counts in `out`.
template <class T>
__global__ void tally_everywhere(device_span<T> out, const int* keys, int count) {
  __shared__ T shared[4];
  T local[4] = {};
  shared[0] = local[0];
  tally(out, keys, count);
  tally(device_span(shared), keys, count);
  tally(device_span(local), keys, count);
  out[1] = shared[0];
  out[2] = local[0];
}

__global__ void flush_each_round(device_span<int> out, const int* keys, int count, int rounds) {
  __shared__ int storage[1024];
  const atomspan::block_accumulator sums(storage, out, atomspan::op::add);
  for (int round = 0; round < rounds; ++round) {
    for (int i = static_cast<int>(threadIdx.x); i < count; i += 64) sums[keys[i]] += 1;
    sums.flush();
  }
}

struct node {
  bool visited;
  int weight;
  int total;
  node* next;
};

__global__ void visit(node* at, int* steps) {
  for (; at != nullptr && !atomspan::make_ref(at->visited).exchange(true); at = at->next) ++*steps;
}

/// The user's function reads beside the cell, along a list that starts in shared memory.
__global__ void weigh(const int* keys, int* out) {
  __shared__ node list[4];
  const int id = static_cast<int>(threadIdx.x);
  list[id] = {false, id + 1, 0, keys[id] + id < 3 ? list + id + 1 : nullptr};
  __syncthreads();
  int sum = 0;
  for (node* at = device_span(list, 4).data() + keys[id]; at != nullptr; at = at->next) {
    const int extra = keys[at - list];
    atomspan::make_ref(at->total).fetch_update([&](int old) { return old + at->weight + extra; });
    sum += static_cast<int>(at - list);
  }
  __syncthreads();
  out[id] = list[id].total + sum;
}

TEST_CASE_TEMPLATE("a helper that is not inlined updates any memory in a loop", T, int, float, half,
                   std::uint8_t) {
  const support::buffer<int> zeros(100);
  const support::buffer<T> out(4);
  support::run_kernel(tally_everywhere<T>, {1, 1}, device_span(out.data(), 4), zeros.data(), 100);
  for (std::size_t space = 0; space < 3; ++space)
    CHECK(static_cast<float>(out.read()[space]) == 100);
}

TEST_CASE("an accumulator is flushed once a round") {
  const support::buffer<int> zeros(100);
  const support::buffer<int> out(4);
  support::run_kernel(flush_each_round, {1, 64}, device_span(out.data(), 4), zeros.data(), 100, 3);
  CHECK(out.read()[0] == 300);
}

TEST_CASE("a list's leading bytes are exchanged") {
  const support::buffer<node> ring(2);
  const node links[] = {{false, 0, 0, ring.data() + 1}, {false, 0, 0, ring.data()}};
  support::copy_bytes(ring.data(), links, sizeof links);
  const support::buffer<int> steps(1);
  support::run_kernel(visit, {1, 1}, ring.data(), steps.data());
  CHECK(steps.read()[0] == 2);
}

TEST_CASE("fetch_update reads beside its cell") {
  const support::buffer<int> zeros(4);
  const support::buffer<int> out(4);
  support::run_kernel(weigh, {1, 4}, zeros.data(), out.data());
  CHECK(out.read() == std::vector{10, 14, 18, 22});
}

}  // namespace known
#endif
