// Exact sums as views, and as owners of memory.
#include <cmath>

#include <atomspan/fault_log.hpp>

#include "tests/exact/common.hpp"
#include "tests/support/places.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr fixed_range coarse{-2, 10};

template <class T, fixed_range Range>
constexpr index_t bytes_of_a_cell = 8 * exact_span<T, 1, Range>::words_for(1);

static_assert(bytes_of_a_cell<float, full_range> <= 320);
static_assert(bytes_of_a_cell<double, full_range> <= 640);
static_assert(bytes_of_a_cell<float, fixed_range{-40, 24}> <= 32);
static_assert(bytes_of_a_cell<double, fixed_range{-40, 24}> <= 32);
static_assert(std::is_trivially_copyable_v<exact_span<double, 3>>);
static_assert(std::is_convertible_v<exact_span<float, 2>, strided_exact_span<const float, 2>>);
static_assert(std::is_void_v<decltype(exact_span<float>()[0] += 1)>);

}  // namespace

TEST_CASE("a float goes on counting past 2^24") {
  const exact_sums<float> sums(support::here(), 1);
  const auto sum = sums.view();
  support::launch(1001, BODY(index_t id) { sum[0] += id == 0 ? 0x1p24F : 1.0F; });
  CHECK(rounded(sums)[0] == 0x1p24F + 1000);
}

TEST_CASE("each policy, slice and operator reaches its cell") {
  const exact_sums<float, 2, coarse> sums(support::here(), 2, 3);
  const auto grid = sums.view();
  support::launch(
      1, BODY(index_t) {
        grid(-1, -1) += 1;
        with_bounds<bounds::periodic>(grid)(2, -3) -= 2;
        with_bounds<bounds::clamp>(grid)(-7, 7).store_add(4);
        with_bounds<bounds::drop>(grid)(0, -1) += 8;
        with_bounds<bounds::strict>(grid)(1, 0).store_sub(16);
        with_bounds<bounds::unchecked>(grid)(1, 0) += 32;
        grid.slice(range{none, none, -1}, 1)[0] += 64;
        grid.transpose()(1, 0) += grid.ravel()[3].value();
        grid.reshape(3, 2).row(2)[1] += with_bounds<bounds::drop>(grid)(2, 0).value() + 0.375F;
      });
  CHECK(rounded(sums) == std::vector<float>{-2, 16, 4, 16, 64, 1.5});

  const support::buffer<float> out(std::vector<float>(12, 9));
  sums.round_into(device_span(out.data(), 3, 4).slice(range{}, range{none, none, -2}).transpose());
  CHECK(out.read() == std::vector<float>{9, 16, 9, -2, 9, 64, 9, 16, 9, 1.5, 9, 4});
  CHECK_THROWS_WITH_AS(sums.round_into(device_span(out.data(), 3, 2)),
                       "atomspan: cannot round sums of shape (2, 3) into (3, 2)", shape_error);
}

TEST_CASE("a log takes bad indices and terms, and the good ones land") {
  const exact_sums<float, 2, coarse> sums(support::here(), 1, 2);
  fault_log log;
  const auto row = log.watch(sums.view()).row(0);
  support::launch(100, BODY(index_t id) { row[id % 4] += 1; });
  CHECK(log.count() == 50);
  CHECK_THROWS_AS(log.check(), index_error);

  support::launch(100, BODY(index_t id) { row[0] -= id == 7 ? 1024.0F : 1023.75F; });
  CHECK_THROWS_WITH_AS(log.check(),
                       doctest::Contains("a term of 2^10 or more is outside fixed_range{-2, 10}"),
                       term_error);
  support::launch(1, BODY(index_t) { row[1] += HUGE_VALF; });
  CHECK_THROWS_AS(log.check(), term_error);
  CHECK(rounded(sums) == std::vector<float>{25 - 99 * 1023.75, 25});
}

TEST_CASE("a span can lie over the caller's words") {
  using span = exact_span<float, 2, coarse>;
  const index_t needed = span::words_for(2, 2);
  const support::buffer<long long> words(needed + 1);
  long long* const first = words.data();
  const support::buffer<float> out(1);
  float* const sum = out.data();
  support::launch(300, BODY(index_t) { span(first, 2, 2)(1, 1) += 1023; });
  support::launch(1, BODY(index_t) { span(first, 2, 2)(1, 1).settle(); });
  support::launch(1, BODY(index_t) { *sum = span(first, 2, 2)(-1, -1).value(); });
  CHECK(out.read()[0] == 300 * 1023);
  CHECK(words.read().back() == 0);
}

TEST_CASE("the caller's words may be in shared memory, or a thread's own") {
  using span = exact_span<float, 1, coarse>;
  constexpr index_t needed = span::words_for(1);
  for (const place where : places()) {
    CAPTURE(where);
    std::vector<std::int64_t> words = run_on(
        where, std::vector<std::int64_t>(needed), 300,
        BODY(device_span<std::int64_t> given, index_t id) {
          std::int64_t own[needed] = {};
          const span part(own, 1);
          for (index_t i = 0; i <= id % 3; ++i) part[0] += 0.5F;
          span(given, 1)[0] += part[0].value();
        });
    exact_sums<float, 1, coarse> sums(support::here(), 1);
    write(sums.words(), words);
    CHECK(rounded(sums)[0] == 300);
  }
}

TEST_CASE("sums can be moved, and can be none") {
  exact_sums<float> first(support::here(), 2);
  const auto view = first.view();
  exact_sums<float> second = std::move(first);
  support::launch(3, BODY(index_t) { view[1] += 2; });
  first = exact_sums<float>(support::here(), 0);
  first.clear();
  first.round_into(device_span<float>());
  CHECK(first.words().empty());
  first = std::move(second);
  CHECK(rounded(first) == std::vector<float>{0, 6});
  first = {};
  CHECK(first.view().empty());
}

// compute-sanitizer counts the failure as an error of the program's.
TEST_CASE("a failed allocation names fixed_range" * doctest::skip(testing::is_under_memcheck())) {
  constexpr index_t cells = index_t{1} << 50;
  CHECK_THROWS_WITH_AS(exact_sums<float>(support::here(), cells), doctest::Contains("fixed_range"),
                       std::conditional_t<GPU_BUILD, gpu_error, std::bad_alloc>);
  CHECK(rounded(exact_sums<float>(support::here(), 1))[0] == 0);
}

// On the executor host code takes the GPU's back end, so a fault traps instead of throwing.
#if !ON_EXECUTOR
TEST_CASE("on the host, faults are exceptions and change nothing") {
  const exact_sums<float, 1, coarse> sums(on_host, 2);
  CHECK_THROWS_AS(sums.view()[2] += 1, index_error);
  CHECK_THROWS_AS(sums.view()[0] += 5000, term_error);
  CHECK(sums.view()[0].value() == 0);
  CHECK_THROWS_AS(exact_sums<float>(on_host, -1), shape_error);
  CHECK_THROWS_AS(exact_sums<float>(on_host, index_t{1} << 60), shape_error);
  std::int64_t words[5] = {};
  CHECK_THROWS_WITH_AS(exact_span<float>(device_span(words), 1), doctest::Contains("too few"),
                       shape_error);
}

TEST_CASE("a grid that the host shares out among threads is rounded and cleared whole") {
  constexpr index_t cells = (1 << 16) + 3;
  exact_sums<float, 1, coarse> sums(on_host, cells);
  for (const auto sum : sums.view()) sum += 3;
  std::vector<float> out(cells);
  sums.round_into(device_span(out.data(), cells));
  CHECK(out == std::vector<float>(cells, 3));
  sums.clear();
  sums.round_into(device_span(out.data(), cells));
  CHECK(out == std::vector<float>(cells, 0));
}
#endif
