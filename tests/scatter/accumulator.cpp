#include "support/launch.hpp"
#include "tests/scatter/reference.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr index_t blocks = 3;

/// Each block takes its share of the updates twice, with a flush between.
template <class Out, class Op, class T>
struct accumulate {
  ATOMSPAN_HOST_DEVICE void operator()(index_t block, index_t thread, index_t threads,
                                       device_span<char> storage) const {
    // A start that is not aligned must be coped with.
    const block_accumulator bins(device_span(storage.data() + 1, room), out, Op{});
    for (int pass = 0; pass < 2; ++pass) {
      for (index_t i = block * threads + thread; i < indices.size(); i += blocks * threads) {
        if constexpr (std::is_same_v<Op, detail::add_op>) {
          bins(indices[i], i % 2) += values[i];
        } else {
          bins(indices[i], i % 2).store_max(values[i]);
        }
      }
      bins.flush();
    }
  }
  Out out;
  device_span<const int> indices;
  device_span<const T> values;
  index_t room;
};

/// Each block notes whether its table was cleared.
struct count_keys {
  ATOMSPAN_HOST_DEVICE void operator()(index_t block, index_t thread, index_t threads,
                                       device_span<char> storage) const {
    if (thread == 0) storage[4000] = storage[4004] = 1;
    const block_accumulator bins(storage, out, op::add);
    for (index_t i = block * threads + thread; i < indices.size(); i += blocks * threads)
      bins[indices[i]] += 1;
    bins.flush();
    if (thread == 0) cleared[block] = storage[4000] == 0 && storage[4004] == 0;
  }
  device_span<int> out;
  device_span<const int> indices;
  device_span<int> cleared;
};

struct add_large_halves {
  ATOMSPAN_HOST_DEVICE void operator()(index_t block, index_t thread, index_t /*threads*/,
                                       device_span<char> storage) const {
    const block_accumulator sums(storage, out, op::add);
    for (int i = 0; i < 2 && block + thread == 0; ++i) sums[0] += half(40000.0F);
    sums.flush();
  }
  device_span<half> out;
};

#if GPU_BUILD
template <class Body>
__global__ void in_blocks(Body body) {
  __shared__ char storage[16385];
  body(blockIdx.x, threadIdx.y * blockDim.x + threadIdx.x, blockDim.x * blockDim.y, storage);
}
#endif

template <class Body>
void run_blocks(const Body& body) {
#if GPU_BUILD
  support::run_kernel(in_blocks<Body>, {blocks, dim3(25, 7)}, body);
#else
  support::launch(blocks, [&](index_t block) {
    char storage[16385];
    body(block, 0, 1, storage);
  });
#endif
}

template <class T, class Op>
void check_accumulator(Op /*op*/, operation which, index_t bins, index_t room) {
  constexpr index_t count = 3000;
  std::vector<int> indices = draw_keys<int>(keys::skewed, count, bins);
  indices[77] = static_cast<int>(bins);
  std::mt19937_64 random(1);
  std::vector<T> values;
  for (index_t i = 0; i < count; ++i) values.push_back(draw_value<T>(which, random));
  const auto backward = [&](T* data) {
    return device_span(data, bins, 4).slice(range{none, none, -1}, range{1, none, 2});
  };
  std::vector<T> expected(static_cast<std::size_t>(4 * bins), T{});
  for (std::size_t i = 0; i < 2 * indices.size(); ++i) {
    if (i % count == 77) continue;
    T& bin = backward(expected.data())(indices[i % count], i % 2);
    bin = model(which, bin, values[i % count]);
  }

  const support::buffer<int> picks(indices);
  const support::buffer<T> in(values);
  const support::buffer<T> out(4 * bins);
  fault_log log;
  const auto watched = log.watch(backward(out.data()));
  run_blocks(accumulate<decltype(watched), Op, T>{
      watched, {picks.data(), count}, {in.data(), count}, room});
  CAPTURE(room);
  CHECK(std::ranges::equal(out.read(), expected, {}, identity_of<T>, identity_of<T>));
  CHECK(log.count() == 2);
  log.clear();
}

}  // namespace

TEST_CASE("an accumulator is right with storage of any size") {
  for (const index_t room : {0, 9, 100, 16384}) {
    for (const index_t bins : {10, 400, 5000}) {
      check_accumulator<float>(op::add, operation::add, bins, room);
      check_accumulator<half>(op::add, operation::add, bins, room);
      check_accumulator<long>(op::maximum, operation::max, bins, room);
    }
  }
}

TEST_CASE("a large table opens for keys that gain by it, and is right either way") {
  constexpr index_t count = 6000;
  for (const keys pattern : {keys::uniform, keys::skewed, keys::sorted}) {
    for (const index_t bins : {2048, 100'000}) {
      const std::vector<int> indices = draw_keys<int>(pattern, count, bins);
      const support::buffer<int> picks(indices);
      const support::buffer<int> out(bins + blocks);
      const device_span<int> all(out.data(), out.size());
      run_blocks(count_keys{all.first(bins), {picks.data(), count}, all.last(blocks)});
      std::vector<int> expected(static_cast<std::size_t>(bins));
      for (const int index : indices) ++device_span(expected.data(), bins)[index];
      std::vector<int> got = out.read();
      INFO("keys ", pattern, ", bins ", bins);
      if (GPU_BUILD && pattern == keys::skewed) CHECK(got.back() == 1);
      // The executor's lanes may come too few at a time to show their order.
      if (GPU_BUILD && !ON_EXECUTOR && pattern == keys::sorted && bins < count)
        CHECK(got.back() == 0);
      got.resize(expected.size());
      CHECK(got == expected);
    }
  }
}

TEST_CASE("a block's total of halves may be too large for a half, if the sum is not") {
  const support::buffer<half> out(std::vector{half(-60000.0F), half(0.0F)});
  run_blocks(add_large_halves{{out.data(), 2}});
  CHECK(static_cast<float>(out.read()[0]) == 20000);
}

TEST_CASE("storage that is not shared gives the same sums") {
  const support::buffer<int> out(4);
  const device_span sums(out.data(), 4);
  support::launch(
      512, BODY(index_t id) {
        int storage[64];
        const block_accumulator bins(storage, sums, op::add);
        bins[id % 4] += 1;
        bins.flush();
      });
  CHECK(out.read() == std::vector<int>(4, 128));
}

TEST_CASE("an accumulator drops what its output drops") {
  const support::buffer<int> out(4);
  const device_span<int, 1, bounds::drop> inner(out.data() + 1, 2);
  support::launch(
      1, BODY(index_t) {
        int storage[4];
        const block_accumulator bins(storage, inner, op::add);
        for (int key = -1; key <= 2; ++key) bins[key] += 5;
      });
  CHECK(out.read() == std::vector{0, 5, 5, 0});
}
