// No count of terms gives a wrong sum.
#include <cmath>
#include <cstdlib>
#include <limits>
#include <span>

#include "tests/exact/common.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr index_t cells = 64;  // so many have a mark for each plane

template <class Span, class T>
struct add_often {
  ATOMSPAN_HOST_DEVICE void operator()(index_t thread, index_t threads,
                                       device_span<char> storage) const {
    const index_t cell = thread % spread;
    if (gathers) {
      const block_accumulator gathered(storage, sums, op::add);
      for (index_t i = thread; i < times; i += threads) gathered[cell] += term;
      gathered.flush();
    } else {
      for (index_t i = thread; i < times; i += threads) sums[cell] += term;
    }
  }
  Span sums;
  T term;
  index_t times;
  bool gathers = false;
  index_t spread = 1;
};

template <class Sums, class T>
using adding = add_often<decltype(std::declval<Sums&>().view()), T>;

/// The number with every bit set that lies just below 2^exponent.
template <class T>
T all_ones(int exponent) {
  return std::ldexp(std::nextafter(T{1}, T{0}), exponent);
}

/// Of the terms below 2^high, that which puts the most into one word.
template <class T, fixed_range Range>
T with_largest_digit(int high) {
  std::pair<std::int64_t, T> best{};
  for (int exponent = high - 40; exponent <= high; ++exponent) {
    exact_sums<T, 1, Range> one(support::here(), 1);
    const auto sums = one.view();
    const T term = all_ones<T>(exponent);
    run_in_shape({1, 1}, adding<decltype(one), T>{sums, term, 1});
    for (const std::int64_t word : read({sums.data().address, decltype(sums)::words_for(1)}))
      best = std::max(best, {word, term});
  }
  return best.second;
}

/// The words of one term are multiplied to near their limit, as so many terms would have left them.
template <class T, fixed_range Range>
void check_preloaded(T term, bool gathers) {
  INFO("term ", term, ", accumulator ", gathers);
  exact_sums<T, 1, Range> sums(support::here(), cells);
  const auto words = sums.words();
  run_in_shape({1, 1}, adding<decltype(sums), T>{sums.view(), term, 1});
  std::vector<std::int64_t> preload = read(words);
  const auto planes = std::span(preload).first(detail::format_for<T, Range>::planes * cells);
  std::int64_t largest = 0;
  for (const std::int64_t word : planes) largest = std::max(largest, std::abs(word));

  // Without a carry, the last third of the terms would overflow the word.
  constexpr index_t more = 3 << 13;
  const std::int64_t copies = (std::numeric_limits<std::int64_t>::max() / largest) - 2 * more / 3;
  for (std::int64_t& word : planes) word *= copies;
  write(words, preload);
  run_in_shape({4, 64}, adding<decltype(sums), T>{sums.view(), term, more, gathers});
  const auto expected = static_cast<T>(static_cast<double>(copies + more) * term);
  CHECK(rounded(sums)[0] == expected);
  sums.words();
  CHECK(rounded(sums)[0] == expected);
  sums.clear();
  CHECK(read(words) == std::vector<std::int64_t>(preload.size()));
}

template <class T, fixed_range Range>
void check_limits(int high) {
  const T term = with_largest_digit<T, Range>(high);
  for (const bool gathers : {false, true}) {
    check_preloaded<T, Range>(term, gathers);
    check_preloaded<T, Range>(-term, gathers);
  }
}

template <class T, fixed_range Range>
void check_billions(int high) {
  const T term = with_largest_digit<T, Range>(high);
  constexpr index_t times = (index_t{1} << 33) + (index_t{1} << 29);
  for (const bool gathers : {false, true}) {
    INFO("term ", term, ", accumulator ", gathers);
    exact_sums<T, 1, Range> sums(support::here(), cells);
    run_in_shape({2048, 256}, adding<decltype(sums), T>{sums.view(), term, times, gathers});
    CHECK(rounded(sums)[0] == static_cast<T>(times) * term);
    // Lanes that all differ are not combined. The last bit would show one lost digit.
    run_in_shape({2048, 256},
                 adding<decltype(sums), T>{sums.view(), -term, times >> 4, gathers, 32});
    run_in_shape({2048, 256},
                 adding<decltype(sums), T>{sums.view(), -term, times - (times >> 9) - 1, gathers});
    CHECK(rounded(sums)[0] == term);
    CHECK(rounded(sums)[31] == -static_cast<T>(times >> 9) * term);
  }
}

constexpr fixed_range fixed{-40, 20};

}  // namespace

TEST_CASE("words near their limit are carried") {
  check_limits<float, full_range>(20);
  check_limits<double, full_range>(20);
  check_limits<float, fixed>(20);
  check_limits<double, fixed>(20);
}

TEST_CASE("one cell takes over 2^33 terms of the largest digit" *
          doctest::skip(!GPU_BUILD || ON_EXECUTOR || testing::is_under_memcheck())) {
  check_billions<float, full_range>(20);
  check_billions<double, full_range>(20);
  check_billions<float, fixed>(20);
  check_billions<double, fixed>(20);
}

TEST_CASE("an accumulator's own words do not overflow" * doctest::skip(ON_EXECUTOR)) {
  const auto term = with_largest_digit<double, full_range>(20);
  constexpr index_t times = 3 << 20;
  const exact_sums<double> sums(support::here(), 1);
  run_in_shape({1, 32}, adding<decltype(sums), double>{sums.view(), term, times, true});
  CHECK(rounded(sums)[0] == times * term);
}

TEST_CASE("merge after merge of 2^20 grids stays exact") {
  exact_sums<double> sums(support::here(), cells);
  const double term = -all_ones<double>(3);
  const auto view = sums.view();
  run_in_shape({4, 64}, adding<decltype(sums), double>{view, term, 1 << 12});
  support::launch(1, BODY(index_t) { view[1] += -HUGE_VAL; });
  for (const int merges : {1, 2, 3, 4}) {
    const auto words = sums.words();
    std::vector<std::int64_t> total = read(words);
    for (std::int64_t& word : total) {
      REQUIRE(std::abs(word) < std::int64_t{1} << 43);
      word *= 1 << 20;
    }
    write(words, total);
    CHECK(rounded(sums)[0] == std::ldexp(term, 12 + 20 * merges));
    CHECK(rounded(sums)[1] == -HUGE_VAL);
  }
}
