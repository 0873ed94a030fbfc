#include "tests/atomic/differential.hpp"

TEST_CASE_TEMPLATE("integer operations match the model", T, std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t, int, unsigned, long, unsigned long long) {
  testing::check_against_model<T>();
}

TEST_CASE("128-bit operations match the model" * doctest::test_suite("16 bytes")) {
  testing::check_against_model<__int128_t>();
  testing::check_against_model<__uint128_t>();
}
