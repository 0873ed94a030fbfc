// Exact sums on a stream of their own, in a graph, and across a reset.
#include <optional>

#include "tests/exact/common.hpp"
#include "tests/programs/common.hpp"

using namespace atomspan;

namespace {
__global__ void add_half(exact_span<float> sums) { sums[threadIdx.x % 2] += 0.5F; }

void enqueue_adds(const own_stream& stream, exact_span<float> sums) {
  const auto kernel = add_half;
  void* arguments[] = {&sums};
  GPU_CALL(LaunchKernel, reinterpret_cast<const void*>(kernel), dim3(5), dim3(64), arguments, 0,
           stream.handle);
}
}  // namespace

TEST_CASE("a step of clearing, adding and rounding can be captured") {
  const support::buffer<float> out(100, support::memory::managed);
  const own_stream stream;
  exact_sums<float> sums(on_gpu{stream.handle}, 100);
  stream.capture_and_replay([&] {
    sums.clear();
    enqueue_adds(stream, sums.view());
    sums.words();
    sums.round_into(device_span(out.data(), 100));
  });
  CHECK(out.read()[1] == 80);
}

TEST_CASE("the host may read rounded sums at once, and is refused memory that the GPU lacks") {
  const support::buffer<float> out(2, support::memory::pinned);
  const own_stream stream;
  const exact_sums<float> sums(on_gpu{stream.handle}, 2);
  for (int i = 0; i < 20; ++i) enqueue_adds(stream, sums.view());
  sums.round_into(device_span(out.data(), 2));
  CHECK(out.data()[1] == 1600);

  std::vector<float> pageable(2);
  if (!inspect_memory(pageable.data()).widest_scope) {
    CHECK_THROWS_WITH_AS(sums.round_into(device_span(pageable.data(), 2)),
                         doctest::Contains("ordinary host memory"), std::invalid_argument);
  }
}

TEST_CASE("sums from before a reset neither write nor free the user's memory") {
  GPU_CALL(DeviceReset);  // so that the next allocation lands where theirs was
  std::optional<exact_sums<float>> sums(std::in_place, on_gpu{}, 2);
  const void* const words = sums->words().data();
  GPU_CALL(DeviceReset);
  const support::buffer<int> users(std::vector<int>(100, 7));
  WARN_MESSAGE(users.data() == words, "the address was not handed out again");
  CHECK_THROWS_WITH_AS(sums->clear(), doctest::Contains("device reset"), std::invalid_argument);
  sums.reset();
  CHECK(users.read() == std::vector<int>(100, 7));
}
