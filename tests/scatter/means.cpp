// op::mean, bit for bit.
#include <complex>

#include "tests/scatter/exact.hpp"

using namespace atomspan;
using namespace testing;

TEST_CASE("a mean is the exact sum as a double, over the count, through every strategy") {
  check_exact_everywhere<float, int, 1, detail::mean_op>();
  check_exact_everywhere<double, int, 2, detail::mean_op>();
  check_exact_everywhere<bfloat16, long, 2, detail::mean_op>();
}

TEST_CASE("both ways to divide by a count round as the machine's division does") {
  std::mt19937_64 random(17);
  int wrong = 0;
  int quick = 0;
  for (int round = 0; round < 20000; ++round) {
    const auto count = static_cast<index_t>(1 + (random() >> (11 + random() % 53)));
    double sum = draw_term<double>(round % 4 == 0 ? spread::smallest : spread::anything, random);
    // The quotient of these lies next to a tie.
    if (round % 4 == 1)
      sum =
          static_cast<double>((static_cast<long double>(random() >> 10 | 1ULL << 53 | 1)) * count);
    if (sum == 0 || !std::isfinite(sum)) continue;
    const auto wanted = bits_of(sum / static_cast<double>(count));
    wrong += bits_of(detail::quotient_by_digits(sum, count)) != wanted ? 1 : 0;
    const detail::count_divisor by(count);
    if (!by.is_quick_for(sum)) continue;
    ++quick;
    wrong += bits_of(by.quick_quotient_of(sum)) != wanted ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(quick > 5000);
}

TEST_CASE("a vector's mean is that of each component") {
  using complex = std::complex<float>;
  const support::buffer<int> picks(std::vector{0, 0, 2, 0});
  const support::buffer<complex> in(std::vector<complex>{{1, 3}, {2, -3}, {5, 6}, {6, 0}});
  const support::buffer<complex> out(std::vector<complex>(3, {7, 7}));
  scatter_reduce(here(), device_span(out.data(), 3), device_span(picks.data(), 4),
                 device_span(in.data(), 4), op::mean);
  CHECK(out.read() == std::vector<complex>{{3, 0}, {7, 7}, {5, 6}});
}

TEST_CASE("a mean of more than 2^32 terms" *
          doctest::skip(!GPU_BUILD || ON_EXECUTOR || is_under_memcheck())) {
  constexpr index_t count = (index_t{1} << 32) + 12345;
  const support::buffer<int> zero(1);
  const support::buffer<float> out(1);
  scatter_reduce(here(), device_span(out.data(), 1), strided_span(zero.data(), {count}, {0}), 0.3F,
                 op::mean);
  CHECK(out.read()[0] == 0.3F);
}
