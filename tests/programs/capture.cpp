// Scatter inside graph captures, beside them, and on many threads.
#include <doctest/doctest.h>

#include <future>

#include "support/launch.hpp"
#include "tests/programs/common.hpp"

using namespace atomspan;

TEST_CASE("a captured scatter takes memory that the graph allocates") {
  const support::buffer<int> result(4);
  const own_stream stream;
  fault_log log;
  stream.capture_and_replay([&] {
    void* memory = nullptr;
    GPU_CALL(MallocAsync, &memory, 2004 * sizeof(int), stream.handle);
    GPU_CALL(MemsetAsync, memory, 0, 2004 * sizeof(int), stream.handle);
    int* const out = static_cast<int*>(memory);
    const device_span indices(out + 4, 1000);
    const device_span values(out + 1004, 1000);
    GPU_CALL(MemsetAsync, values.data(), 0xff, 1000 * sizeof(int), stream.handle);
    scatter_add(on_gpu{stream.handle, log}, device_span(out, 4), indices, values);
    GPU_CALL(MemcpyAsync, result.data(), out, result.bytes(), GPU(MemcpyDefault), stream.handle);
    GPU_CALL(FreeAsync, memory, stream.handle);
  });
  CHECK(result.read() == std::vector{-1000, 0, 0, 0});
}

TEST_CASE("what cannot be captured is refused, and the capture goes on") {
  std::vector<int> pageable(4);
  const bool reachable = inspect_memory(pageable.data()).widest_scope.has_value();
  const half_sums halves{};
  const own_stream stream;
  fault_log log;
  const on_gpu logged{stream.handle, log};
  stream.capture_and_replay([&] {
    CHECK_THROWS_WITH_AS(halves.scatter(on_gpu{stream.handle}),
                         doctest::Contains("on_gpu{stream, log}"), std::invalid_argument);
    if (!reachable) {
      CHECK_THROWS_WITH_AS(scatter_add(logged, device_span(pageable.data(), 4),
                                       device_span(halves.zeros.data(), 8), 1),
                           doctest::Contains("ordinary host memory"), std::invalid_argument);
    }
    halves.scatter(logged);
  });
  CHECK(halves.first() == 16);
}

TEST_CASE("scatter and a new log leave another thread's capture whole") {
  GPU_CALL(DeviceReset);  // so that the pool is made during the capture too
  const half_sums captured{};
  const half_sums beside{};
  const own_stream stream;
  const own_stream other;
  fault_log log;
  std::unique_ptr<fault_log> other_log;
  stream.capture_and_replay([&] {
    captured.scatter(on_gpu{stream.handle, log});
    std::async(std::launch::async, [&] {
      other_log = std::make_unique<fault_log>();
      beside.scatter(on_gpu{other.handle, *other_log});
      beside.scatter(on_gpu{other.handle});
    }).get();
  });
  CHECK(captured.first() == 16);
  CHECK(beside.first() == 16);
}

TEST_CASE("threads share a log and the scratch pool") {
  fault_log log;
  GPU_CALL(DeviceReset);  // so that they race to renew both
  const half_sums halves[6]{};
  const own_stream streams[6];
  support::run_on_threads(6, 6, [&](index_t id) {
    const auto stream = streams[id].handle;
    for (int round = 0; round < 50; ++round)
      halves[id].scatter(round % 2 == 0 ? on_gpu{stream, log} : on_gpu{stream});
  });
  for (const half_sums& each : halves) CHECK(each.first() == 400);
  CHECK(log.count() == 0);
}
