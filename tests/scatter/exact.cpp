// Each floating type and rank appears; their product would take too long to build.
#include "tests/scatter/exact.hpp"

using namespace atomspan;
using namespace testing;

TEST_CASE("sums of floats are exact") {
  check_exact_everywhere<float, int, 1>();
  check_exact_everywhere<float, int, 2>();
}

TEST_CASE("sums of doubles are exact") {
  check_exact_everywhere<double, long, 1>();
  check_exact_everywhere<double, long, 2>();
}

TEST_CASE("sums of 16-bit floats are exact") {
  check_exact_everywhere<half, unsigned, 1>();
  check_exact_everywhere<bfloat16, int, 2>();
}
