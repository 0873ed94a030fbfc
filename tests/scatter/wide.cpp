// Apart from the others, because below sm_90 and on AMD it is a build error.
#include "tests/scatter/reference.hpp"

using namespace testing;

TEST_CASE("128-bit scatters equal a serial run" * doctest::test_suite("16 bytes")) {
  check_elements<__int128_t, __int128_t>(atomspan::op::add, operation::add);
}
