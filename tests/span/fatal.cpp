// Programs that end badly, one in each case. fatal.py runs each as a child and reads what it says.
#include <doctest/doctest.h>

#include <atomspan/exact_span.hpp>
#include <atomspan/fault_log.hpp>

#include "tests/support/places.hpp"

using namespace atomspan;

namespace {
template <class Body>
void launch_to_fail(index_t count, const Body& body) {
  try {
    support::launch(count, body);
    FAIL("the fault went unnoticed");
  } catch (const std::exception& error) {
    std::printf("caught: %s\n", error.what());
  }
}
}  // namespace

TEST_CASE("a million faults") {
  // Pinned memory can still be read after a trap.
  const support::buffer<int> memory(64, support::memory::pinned);
  const auto m = relaxed_view(device_span(memory.data(), 3, 4));
  launch_to_fail(1'000'000, BODY(index_t) { m(0, 7) += 1; });
  CHECK(std::count(memory.data(), memory.data() + 64, 0) == 64);
}

TEST_CASE("an unused element") {
  const support::buffer<int> memory(4);
  const auto four = relaxed_view(device_span(memory.data(), 4));
  launch_to_fail(1, BODY(index_t) { [[maybe_unused]] const auto element = four[4]; });
}

TEST_CASE("a bad shape") {
  const support::buffer<int> memory(4);
  const device_span four(memory.data(), 4);
  launch_to_fail(64, BODY(index_t) { four.reshape(3, -1)(0, 0) = 1; });
}

TEST_CASE("a term beyond its range") {
  using span = exact_span<float, 1, fixed_range{0, 8}>;
  const support::buffer<std::int64_t> words(span::words_for(1));
  const span sums(words.data(), 1);
  launch_to_fail(64, BODY(index_t) { sums[0] += 1000; });
}

TEST_CASE("an unchecked log") {
  const support::buffer<int> memory(4);
  fault_log log;
  const auto four = log.watch(device_span(memory.data(), 4));
  support::launch(1, BODY(index_t) { four[-5] = 1; });
  CHECK(log.count() == 1);
}

#if GPU_BUILD
TEST_CASE("a view from before any GPU code") {
  const support::buffer<int> memory(4);
  // What `watch` gives while the log has found no runtime.
  const auto four = detail::view_access::rebind<bounds::strict, detail::plain_elements>(
      device_span(memory.data(), 4), detail::logged_faults{});
  launch_to_fail(1, BODY(index_t) { four[6] = 1; });
}
#endif
