// Where scatter's scratch comes from, and what happens when it cannot be had.
#include <atomic>
#include <cstdlib>
#include <numbers>

#include "tests/scatter/ways.hpp"

using namespace atomspan;
using namespace testing;

#if GPU_BUILD
TEST_CASE("scratch that is too small or in use is refused") {
  const support::buffer<int> zeros(1000);
  const support::buffer<float> out(1 << 16);
  const device_span bins(out.data(), 100);
  const device_span indices(zeros.data(), 1000);
  const index_t bytes = scatter_scratch_bytes(bins, indices, 1.0F, op::add);
  const support::buffer<std::byte> own(bytes);
  const auto scatter = [&](void* scratch, index_t size) {
    scatter_add(on_gpu{}.with_scratch({static_cast<std::byte*>(scratch), size}), bins, indices,
                1.0F);
  };
  const std::string needed = "needs " + std::to_string(bytes) + " bytes of scratch, but has 64";
  CHECK_THROWS_WITH_AS(scatter(own.data(), 64), doctest::Contains(needed.c_str()),
                       std::invalid_argument);
  CHECK_THROWS_AS(scatter(nullptr, 0), std::invalid_argument);
  CHECK_THROWS_WITH_AS(scatter(out.data(), bytes), doctest::Contains("overlaps"),
                       std::invalid_argument);
  CHECK(out.read()[0] == 0);
  scatter(own.data(), bytes);
  CHECK(out.read()[0] == 1000);
}

TEST_CASE("scratch that cannot be had is an error that names the remedies" *
          doctest::skip(is_under_memcheck())) {
  const support::buffer<int> zero(1);
  const support::buffer<float> out(1 << 20);
  const strided_span<const int, 1> endless(zero.data(), {index_t{1} << 40}, {0});
  CHECK_THROWS_WITH_AS(scatter_add(on_gpu{}, device_span(out.data(), out.size()), endless, 1.0F),
                       doctest::Contains("with_scratch, or use op::unordered_add"), gpu_error);
  scatter_add(on_gpu{}, device_span(out.data(), out.size()), endless.first(3), 1.0F);
  CHECK_THROWS_AS(
      scatter_add(on_gpu{}, device_span(out.data(), out.size()), endless, 1.0F, {.replace = true}),
      gpu_error);
  CHECK(out.read()[0] == 3);
}

TEST_CASE("a graph can be cloned if it has the caller's scratch, or needs none" *
          doctest::skip(ON_EXECUTOR)) {
#if !ON_EXECUTOR
  const support::buffer<int> zeros(1000);
  const support::buffer<float> out(1 << 16);
  const device_span bins(out.data(), out.size());
  const device_span indices(zeros.data(), 1000);
  const support::buffer<std::byte> own(scatter_scratch_bytes(bins, indices, 1.0F, op::add));
  const support::buffer<int> counts(1 << 20);
  fault_log log;
  GPU(Stream_t) stream{};
  GPU(Graph_t) graphs[2] = {};
  GPU(GraphExec_t) replay{};
  GPU_CALL(StreamCreate, &stream);
  GPU_CALL(StreamBeginCapture, stream, GPU(StreamCaptureModeGlobal));
  scatter_add(on_gpu{stream, log}.with_scratch({own.data(), own.size()}), bins, indices, 1.0F);
  scatter_add(on_gpu{stream, log}, device_span(counts.data(), counts.size()),
              strided_span<const int, 1>(zeros.data(), {1 << 24}, {0}), 1);
  GPU_CALL(StreamEndCapture, stream, &graphs[0]);
  GPU_CALL(GraphClone, &graphs[1], graphs[0]);
  GPU_CALL(GraphInstantiateWithFlags, &replay, graphs[1], 0);
  for (int round = 0; round < 2; ++round) GPU_CALL(GraphLaunch, replay, stream);
  CHECK(out.read()[0] == 2000);
  CHECK(counts.read()[0] == 1 << 25);
  GPU_CALL(GraphExecDestroy, replay);
  for (const auto graph : graphs) GPU_CALL(GraphDestroy, graph);
  GPU_CALL(StreamDestroy, stream);
#endif
}

TEST_CASE("an output of more than 2^32 elements costs no more scratch" *
          doctest::skip(ON_EXECUTOR || is_under_memcheck())) {
  constexpr index_t bins = (index_t{1} << 32) + 1000;
  const support::buffer<bfloat16> out(bins);
  const std::vector<index_t> keys = {7, bins - 1, (index_t{1} << 31) + 7, bins - 1, bins};
  const support::buffer<index_t> picks(keys);
  const device_span all(out.data(), bins);
  const device_span indices(picks.data(), 5);
  CHECK(scatter_scratch_bytes(all, indices, bfloat16(1.0F), op::add) < 1 << 20);
  CHECK_THROWS_AS(scatter_add(on_gpu{}, all, indices, bfloat16(1.0F)), index_error);
  scatter_add(on_gpu{}, all, indices.first(4), bfloat16(1.0F));
  for (const index_t key : {keys[0], keys[1], keys[2]}) {
    bfloat16 got{};
    support::copy_bytes(&got, out.data() + key, sizeof got);
    CHECK(static_cast<float>(got) == static_cast<float>(std::ranges::count(keys, key)));
  }
}
#else
namespace {
std::atomic<long> allocations_left = -1;
std::atomic<std::size_t> bytes_taken = 0;
}  // namespace

// Only scatter's large arrays come this way.
void* operator new[](std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  bytes_taken += bytes;
  return allocations_left-- == 0 ? nullptr : ::operator new[](bytes);
}

TEST_CASE("whichever allocation fails, the output is unchanged") {
  for (const index_t bins : {100, 300'000}) {
    const std::vector<int> picks = draw_keys<int>(keys::uniform, 200'000, bins);
    std::vector<float> out(static_cast<std::size_t>(bins), 7);
    int failures = 0;
    for (;; ++failures) {
      allocations_left = failures;
      try {
        scatter_by(3, device_span(out.data(), bins), device_span(picks.data(), 200'000),
                   device_span(&std::numbers::pi_v<float>, 1).broadcast_to(200'000), op::add,
                   {.replace = true});
        break;
      } catch (const std::bad_alloc& error) {
        CHECK(std::string(error.what()).find("op::unordered_add") != std::string::npos);
        CHECK(std::ranges::count(out, 7.0F) == bins);
      }
    }
    allocations_left = -1;
    CHECK(failures >= 6);
  }
}

TEST_CASE("scratch follows the updates, not the output") {
  std::vector<bfloat16> table(4096 * 4096);
  const std::vector<int> rows = {5, 4000, 5};
  bytes_taken = 0;
  scatter_add(on_host, device_span(table.data(), 4096, 4096), device_span(rows.data(), 3),
              bfloat16(1.0F));
  CHECK(static_cast<float>(table[5 * 4096 + 17]) == 2);
  CHECK((bytes_taken > 0 && bytes_taken < 2 << 20));
}
#endif
