#include <doctest/doctest.h>

#include <atomspan/fault_log.hpp>
#include <atomspan/half.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {
std::string message_of(fault_log& log) {
  try {
    log.check();
  } catch (const index_error& error) {
    return error.what();
  }
  return "no fault";
}
}  // namespace

TEST_CASE("good updates land, bad ones are counted, and the next kernel runs") {
  constexpr index_t threads = GPU_BUILD ? 1'000'000 : 100'000;
  constexpr int guard = 8;
  const support::buffer<int> memory(std::vector<int>(4 + 2 * guard, 77));
  fault_log log;
  const auto bins =
      log.watch(relaxed_view<thread_scope::device>(device_span(memory.data() + guard, 4)));
  // Of the indices -10 to 9, eight are good.
  support::launch(threads, BODY(index_t id) { bins[id % 20 - 10] += 1; });
  CHECK(log.count() == threads / 20 * 12);
  CHECK(message_of(log).ends_with("(one of " + std::to_string(threads / 20 * 12) + " faults)"));
  CHECK(log.count() == 0);

  support::launch(4, BODY(index_t id) { bins[id] -= 77; });
  CHECK_NOTHROW(log.check());
  std::vector<int> expected(4 + 2 * guard, 77);
  std::fill_n(expected.begin() + guard, 4, threads / 10);
  CHECK(memory.read() == expected);
}

TEST_CASE("the log keeps one fault in full") {
  const support::buffer<int> memory(12);
  fault_log log;
  const auto m = log.watch(device_span(memory.data(), 3, 4));
  support::launch(
      300, BODY(index_t id) {
        if (id == 260) m(1, 7) = 1;
      });
  CHECK(message_of(log) ==
        std::string("atomspan: index 7 is out of bounds for axis 1 with size 4") +
            (GPU_BUILD ? " in block (1, 0, 0), thread (4, 0, 0)" : ""));
}

TEST_CASE("a dropped element reads as zero and keeps nothing") {
  fault_log log;
  const detail::logged_faults faults = detail::view_access::faults(log.watch(device_span<int>()));
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const auto plain =
        detail::view_access::rebind<bounds::wraparound, detail::plain_elements>(cells, faults);
    plain[0] = 6;
    plain[1] = plain[0];
    (plain[1] *= 2) -= 1;
    EXPECT(plain[1]++ == 11 && cells[1] == 12);

    plain[8] = 5;
    EXPECT(plain[8] == 0 && plain.slice(range{none, none, 0}).empty() &&
           plain.reshape(3, -1).empty());

    const auto dropped = atomic_view(plain)[-9];
    dropped = 3;
    dropped.wait(0);
    int expected = 4;
    EXPECT(dropped.fetch_add(1) == 0 && dropped.exchange(2) == 0 && dropped.load() == 0);
    EXPECT(!dropped.compare_exchange_strong(expected, 1) &&
           dropped.compare_exchange_strong(expected, 1));
  });
  CHECK(log.count() == 5 * places().size());
  log.clear();
}

TEST_CASE("host views are watched too, and a bad shape is a shape_error" *
          doctest::skip(ON_EXECUTOR)) {
  half cells[3] = {half(1.0F), half(1.0F), half(1.0F)};
  fault_log log;
  const auto view = relaxed_view(log.watch(device_span(cells)));
  view[-1] += half(1.0F);
  view.reshape(2, 2)(0, 0) += half(1.0F);
  CHECK(static_cast<float>(cells[0]) + static_cast<float>(cells[2]) == 3);
  CHECK_THROWS_WITH_AS(
      log.check(), "atomspan: cannot reshape a span of size 3 into that shape (one of 2 faults)",
      shape_error);
}
