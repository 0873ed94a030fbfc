// A block_accumulator loses nothing when threads return early, or when nobody flushes.
#include <doctest/doctest.h>

#include <atomspan/block_accumulator.hpp>
#include <atomspan/half.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

using namespace atomspan;

namespace {

constexpr int blocks = 4;
constexpr int block_size = 250;
constexpr int rounds = 3;

/// Where the threads that leave do so.
enum class way_out {
  before_constructor,
  before_updates,
  before_flush,
  in_second_round,
  never_flushing
};
enum class leavers { tail, head, odd, all_but_one, scattered, nobody };

struct plan {
  ATOMSPAN_HOST_DEVICE bool leaves(int id) const {
    if (who == leavers::tail) return id >= 783;
    if (who == leavers::head) return id % block_size < 77;
    if (who == leavers::odd) return id % 2 == 1;
    if (who == leavers::all_but_one) return id % block_size != 131;
    return who == leavers::scattered && id * id % 7 < 2;
  }

  /// Some threads stay on one key, and some range over them all.
  ATOMSPAN_HOST_DEVICE int key(int id, int step) const {
    return (id / 50 % 2 == 0 ? id : id * 31 + step * 997) % keys;
  }

  int steps_of(way_out way, int id) const {
    if (!leaves(id)) return 2 * rounds;
    return way <= way_out::before_updates ? 0 : way == way_out::before_flush ? 2 : 4;
  }

  leavers who;
  int keys;
  int room;
};

ATOMSPAN_HOST_DEVICE void users_barrier() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  __syncthreads();
#endif
}

template <way_out Way, class T>
ATOMSPAN_FUNCTION void tally(device_span<T> out, T one, plan asked, int id, double* storage) {
  if (Way == way_out::before_constructor && asked.leaves(id)) return;
  block_accumulator sums(device_span(storage, asked.room), out, op::add);
  if (Way == way_out::before_updates && asked.leaves(id)) return;
  for (int round = 0; round < rounds; ++round) {
    sums[asked.key(id, 2 * round)] += one;
    sums[asked.key(id, 2 * round + 1)] += one;
    if (Way >= way_out::before_flush && asked.leaves(id) &&
        round == (Way == way_out::before_flush ? 0 : 1))
      return;
    if (Way == way_out::in_second_round) users_barrier();
    if (Way != way_out::never_flushing) sums.flush();
  }
}

#if GPU_BUILD
template <way_out Way, class T>
__global__ void tally_kernel(device_span<T> out, T one, plan asked) {
  __shared__ double storage[2048];
  tally<Way>(out, one, asked, static_cast<int>(blockIdx.x * block_size + threadIdx.x), storage);
}

/// A new accumulator in each round, on the same storage, and none is flushed.
__global__ void one_for_each_round(device_span<int> out) {
  __shared__ int storage[64];
  for (int round = 0; round < 20; ++round) {
    const block_accumulator sums(storage, out, op::add);
    if (threadIdx.x % 3 == 0) continue;
    sums[threadIdx.x % 5] += 1;
  }
}

__global__ void reuse_storage(device_span<int> out, int* seen) {
  __shared__ int storage[block_size];
  const block_accumulator sums(storage, out, op::add);
  sums[0] += 1;
  sums.flush();
  seen[threadIdx.x] = relaxed_view(out)[0];
  storage[threadIdx.x] = 1000;
}
#endif

struct alignas(8) two_floats {
  float x, y;
};

template <class T>
float count_in(const T& sum) {
  if constexpr (atomic_vector<T>) {
    return sum.y == 2 * sum.x ? sum.x : -1;
  } else {
    return static_cast<float>(sum);
  }
}

template <way_out Way, class T>
void check_leaving(T one, plan asked) {
  const support::buffer<T> out(asked.keys);
  const device_span bins(out.data(), asked.keys);
  std::vector<float> expected(static_cast<std::size_t>(asked.keys));
  for (int id = 0; id < blocks * block_size; ++id) {
    for (int step = 0; step < asked.steps_of(Way, id); ++step) {
      ++expected[static_cast<std::size_t>(asked.key(id, step))];
    }
#if !GPU_BUILD
    double storage[2048];
    tally<Way>(bins, one, asked, id, storage);
#endif
  }
#if GPU_BUILD
  support::run_kernel(tally_kernel<Way, T>, {blocks, block_size}, bins, one, asked);
#endif
  std::vector<float> counts;
  for (const T& sum : out.read()) counts.push_back(count_in(sum));
  INFO("way out ", Way, ", leavers ", asked.who, ", keys ", asked.keys, ", room ", asked.room);
  CHECK(counts == expected);
}

template <way_out Way, class T>
void check_way(T one) {
  // Keys and room: no table, copies, a table that just fits, a cache, and two that open late.
  constexpr std::pair<int, int> tables[] = {{12, 0},    {12, 2048},   {256, 128},
                                            {5000, 64}, {2048, 2048}, {5000, 2048}};
  for (int who = 0; who <= static_cast<int>(leavers::nobody); ++who) {
    for (const auto& [keys, room] : tables) {
      check_leaving<Way>(one, {static_cast<leavers>(who), keys, room});
    }
  }
}

}  // namespace

TEST_CASE("threads may return before the accumulator, its updates or a flush") {
  check_way<way_out::before_constructor>(1);
  check_way<way_out::before_updates>(1.0F);
  check_way<way_out::before_flush>(half(1.0F));
  check_way<way_out::in_second_round>(1L);
}

TEST_CASE("nobody need flush") {
  check_way<way_out::never_flushing>(1);
  check_way<way_out::never_flushing>(two_floats{1, 2});
}

#if GPU_BUILD
TEST_CASE("one storage serves accumulators in turn") {
  const support::buffer<int> out(5);
  support::run_kernel(one_for_each_round, {blocks, 150}, device_span(out.data(), 5));
  CHECK(out.read() == std::vector<int>(5, blocks * 20 * 20));
}

TEST_CASE("after a flush the sums are there, and the storage is the kernel's again") {
  const support::buffer<int> out(1);
  const support::buffer<int> seen(block_size);
  support::run_kernel(reuse_storage, {1, block_size}, device_span(out.data(), 1), seen.data());
  CHECK(seen.read() == std::vector<int>(block_size, block_size));
  CHECK(out.read()[0] == block_size);
}
#else
TEST_CASE("the good updates land when a bad index throws") {
  int out[2] = {};
  const auto fill = [&] {
    int storage[8];
    const block_accumulator sums(storage, device_span(out), op::add);
    for (const int key : {1, 1, 2}) sums[key] += 1;
  };
  CHECK_THROWS_AS(fill(), index_error);
  CHECK(out[1] == 2);
}
#endif
