// Assertions inside a body that may run as a kernel, where doctest's cannot.
#pragma once

#include <doctest/doctest.h>

#include "tests/support/places.hpp"

namespace testing {

struct tally {
  int checked;
  int first_failed_line;
};

/// A body that takes a `tally& checks` calls this.
#define EXPECT(...) ::testing::record(checks, static_cast<bool>(__VA_ARGS__), __LINE__)

ATOMSPAN_HOST_DEVICE inline void record(tally& checks, bool held, int line) {
  ++checks.checked;
  if (!held && checks.first_failed_line == 0) checks.first_failed_line = line;
}

template <class T, class Body>
struct checked_body {
  ATOMSPAN_HOST_DEVICE void operator()(atomspan::device_span<T> cells, index_t /*id*/) const {
    body(cells, *checks);
  }
  Body body;
  tally* checks;
};

/// Calls body(cells, checks) on one thread, with eight zeroed cells in each kind of memory.
template <class T, class Body>
void check_in_each_place(const Body& body) {
  for (const place where : places()) {
    CAPTURE(where);
    const support::buffer<tally> checks(1);
    run_on(where, std::vector<T>(8, T{}), 1, checked_body<T, Body>{body, checks.data()});
    CHECK(checks.read()[0].checked > 0);
    CHECK(checks.read()[0].first_failed_line == 0);
  }
}

}  // namespace testing
