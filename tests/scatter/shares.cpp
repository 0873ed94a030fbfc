// How the host's work is spread over threads.
#include <doctest/doctest.h>
#include <pthread.h>

#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <atomspan/runtime/host/shares.hpp>

using atomspan::detail::in_shares;

namespace {

/// Checks that 1000 items are each taken once, and returns by how many threads.
std::size_t threads_that_share(std::int64_t parts) {
  std::vector<int> visits(1000);
  std::vector<pid_t> runners(static_cast<std::size_t>(parts));
  in_shares(1000, parts, [&](std::int64_t part, std::int64_t first, std::int64_t last) {
    runners.data()[part] = gettid();
    for (std::int64_t item = first; item < last; ++item) ++visits.data()[item];
  });
  CHECK(visits == std::vector(1000, 1));
  return std::set(runners.begin(), runners.end()).size();
}

}  // namespace

TEST_CASE("each share has a thread of its own") {
  for (const std::int64_t parts : {1, 2, 3, 7, 16}) CHECK(threads_that_share(parts) == parts);
}

TEST_CASE("the work is all done where no thread can start") {
  pthread_attr_t usual;
  pthread_attr_t impossible;
  REQUIRE(pthread_getattr_default_np(&usual) == 0);
  REQUIRE(pthread_getattr_default_np(&impossible) == 0);
  REQUIRE(pthread_attr_setstacksize(&impossible, std::size_t{1} << 60) == 0);
  REQUIRE(pthread_setattr_default_np(&impossible) == 0);
  CHECK(threads_that_share(7) == 1);
  CHECK(pthread_setattr_default_np(&usual) == 0);
  pthread_attr_destroy(&impossible);
  pthread_attr_destroy(&usual);
}

TEST_CASE("the first share's error wins, once every share has run") {
  for (std::int64_t first_bad = 0; first_bad < 7; ++first_bad) {
    std::vector<int> runs(7);
    const auto work = [&](std::int64_t part, std::int64_t /*first*/, std::int64_t /*last*/) {
      ++runs.data()[part];
      if (part >= first_bad) throw std::runtime_error(std::to_string(part));
    };
    CHECK_THROWS_WITH(in_shares(7, 7, work), std::to_string(first_bad).c_str());
    CHECK(runs == std::vector(7, 1));
  }
}
