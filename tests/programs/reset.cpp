// Logs and scratch that outlive a device reset.
#include <doctest/doctest.h>

#include <optional>

#include "support/launch.hpp"
#include "tests/programs/common.hpp"

using namespace atomspan;

namespace {

void miss(fault_log& log, const support::buffer<int>& cells, index_t times) {
  const auto view = log.watch(relaxed_view(device_span(cells.data(), cells.size())));
  support::launch(times, BODY(index_t) { view[view.size()] += 1; });
}

}  // namespace

TEST_CASE("a log from before a reset neither reads nor frees the user's memory") {
  GPU_CALL(DeviceReset);  // so that the next allocations land where the log's was
  std::optional<fault_log> destroyed(std::in_place);
  fault_log checked;
  GPU_CALL(DeviceReset);
  const std::vector<int> sevens(64, 7);
  const support::buffer<int> first(sevens);
  const support::buffer<int> second(sevens);
  destroyed.reset();
  CHECK(checked.count() == 0);
  checked.clear();
  CHECK(inspect_memory(first.data()).kind == memory_kind::device);
  CHECK(first.read() == sevens);
  CHECK(second.read() == sevens);
}

TEST_CASE("a log goes on working after each reset, and keeps the host's faults") {
  fault_log log;
  if (!ON_EXECUTOR) log.watch(device_span<int>())[0] = 1;
  for (int round = 0; round < 3; ++round) {
    GPU_CALL(DeviceReset);
    const support::buffer<int> cells(64);
    miss(log, cells, 5);
    CHECK(log.count() == (ON_EXECUTOR ? 5 : 6));
    CHECK(cells.read() == std::vector<int>(64));
  }
  CHECK_THROWS_AS(log.check(), index_error);
  GPU_CALL(DeviceReset);
}

TEST_CASE("a log's first use after a reset may be in a capture") {
  fault_log log;
  GPU_CALL(DeviceReset);
  const half_sums halves{};
  const own_stream stream;
  stream.capture_and_replay([&] { halves.scatter(on_gpu{stream.handle, log}); });
  CHECK(halves.first() == 16);
  CHECK(log.count() == 0);
}

TEST_CASE("scatter has scratch after each reset") {
  for (int round = 0; round < 3; ++round) {
    GPU_CALL(DeviceReset);
    const half_sums halves{};
    halves.scatter(on_gpu{});
    CHECK(halves.first() == 8);
  }
}
