// row, subspan, first, last, broadcast_to and bounds::drop.
#include <limits>
#include <numeric>
#include <random>
#include <span>

#include <atomspan/fault_log.hpp>
#include <atomspan/half.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr int table[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
constexpr int line[4] = {0, 1, 2, 3};
constexpr index_t most = std::numeric_limits<index_t>::max();

static_assert(device_span(line).subspan(1).last(2).first(1)[0] == 2);
static_assert(device_span(line).reshape(2, 2).row(-1).broadcast_to(3, 2)(2, 1) == 3);

/// The shape, and then the elements.
std::vector<index_t> listed(const span_like auto& span) {
  std::vector<index_t> all;
  for (int axis = 0; axis < span.rank; ++axis) all.push_back(span.extent(axis));
  all.insert(all.end(), span.begin(), span.end());
  return all;
}

/// Slicing has been checked against NumPy.
void check_against_slices(const span_like auto& span) {
  const index_t n = span.extent(0);
  for (index_t i = -n; i < n; ++i) CHECK(listed(span.row(i)) == listed(span.slice(i)));
  for (index_t start = 0; start <= n; ++start) {
    CHECK(listed(span.first(start)) == listed(span.slice(range{0, start})));
    CHECK(listed(span.last(n - start)) == listed(span.slice(range{start, none})));
    CHECK(listed(span.subspan(start)) == listed(span.subspan(start, std::dynamic_extent)));
    CHECK(listed(span.subspan(start)) == listed(span.slice(range{start, none})));
    for (index_t count = 0; count <= n - start; ++count) {
      CHECK(listed(span.subspan(start, count)) == listed(span.slice(range{start, start + count})));
    }
    CHECK_THROWS_AS(span.subspan(start, n - start + 1), index_error);
  }
}

}  // namespace

TEST_CASE("rows and subspans are the slices of axis 0") {
  std::vector<int> cells(64);
  std::iota(cells.begin(), cells.end(), 0);
  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    const unsigned long shape[] = {random() % 5, random() % 5, 1 + random() % 4};
    const device_span cube(cells.data(), shape[0], shape[1], shape[2]);
    check_against_slices(cube);
    check_against_slices(cube.transpose().slice(range{none, none, -1}));
  }
  CHECK(device_span<int, 2>(nullptr, 5, 0).subspan(2).row(2).data() == nullptr);
  CHECK(device_span(line).subspan(4).data() == std::end(line));
}

TEST_CASE("a row follows the span's policy, and a subspan none") {
  const device_span m(table);
  CHECK(with_bounds<bounds::periodic>(m).row(7)[0] == 4);
  CHECK(with_bounds<bounds::clamp>(m).row(7)[0] == 8);
  CHECK(with_bounds<bounds::drop>(m).row(-1).empty());
  CHECK_THROWS_WITH_AS(m.row(3), "atomspan: index 3 is out of bounds for axis 0 with size 3",
                       index_error);
  CHECK_THROWS_AS(with_bounds<bounds::strict>(m).row(-1), index_error);
  CHECK_THROWS_WITH_AS(m.subspan(-1),
                       "atomspan: a subspan cannot start at -1 on axis 0 with size 3", index_error);
  CHECK_THROWS_WITH_AS(m.subspan(2, most), doctest::Contains("from axis 0 with 1 left"),
                       index_error);
  CHECK_THROWS_AS(m.subspan(4, 0), index_error);
  CHECK_THROWS_AS(m.subspan(0, -1), index_error);
  CHECK_THROWS_AS(m.subspan(__int128_t{1} << 64, 0), index_error);
  CHECK_THROWS_AS(m.first(~0ULL), index_error);
  CHECK_THROWS_AS(m.last(-most - 1), index_error);
  CHECK_THROWS_AS(with_bounds<bounds::unchecked>(m).last(4), index_error);
  CHECK_THROWS_AS(with_bounds<bounds::drop>(m).first(4), index_error);
}

TEST_CASE("broadcasting follows NumPy") {
  const auto column = device_span(table).slice(range{}, range{1, 2});
  CHECK(listed(column.broadcast_to(3, 2)) == std::vector<index_t>{3, 2, 1, 1, 5, 5, 9, 9});
  CHECK(listed(column.broadcast_to(2, 3, 1)) == std::vector<index_t>{2, 3, 1, 1, 5, 9, 1, 5, 9});
  CHECK(listed(column.broadcast_to(3, 0)) == std::vector<index_t>{3, 0});
  CHECK(listed(device_span(line).slice(range{none, none, -2}).broadcast_to(2, 2)) ==
        std::vector<index_t>{2, 2, 3, 1, 3, 1});
  CHECK_THROWS_WITH_AS(column.broadcast_to(1, 4),
                       "atomspan: cannot broadcast extent 3 of axis 0 to 1", shape_error);
  CHECK_THROWS_AS(device_span(line, 0).broadcast_to(1), shape_error);
  CHECK_THROWS_AS(column.broadcast_to(3, -1), shape_error);
  CHECK_THROWS_AS(column.broadcast_to(most, 3, 2), shape_error);
}

TEST_CASE("the parts work in a kernel, and on atomic views") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const auto m = cells.reshape(4, 2);
    const device_span<int> second = m.row(1);
    second[1] = 3;
    relaxed_view(m).subspan(1, 2).last(1).row(0)[0] += 4;
    relaxed_view(m.transpose()).first(1).row(-1).subspan(3)[0] += 6;
    EXPECT(cells[3] == 3 && cells[4] == 4 && cells[6] == 6);
    EXPECT(relaxed_view(m).row(1).broadcast_to(9, 2)(8, 1).load() == 3);
  });
}

TEST_CASE("a watched span logs a bad part, and gives an empty one") {
  const support::buffer<int> sizes(4);
  fault_log log;
  const auto m = log.watch(device_span(sizes.data(), 2, 2));
  support::launch(
      1, BODY(index_t) {
        m(0, 0) = 1 + static_cast<int>(m.row(2).size() + m.subspan(3).size() + m.first(3).size() +
                                       m.last(-1).size() + m.broadcast_to(2, 3).size());
      });
  CHECK(log.count() == 5);
  CHECK(sizes.read()[0] == 1);
  log.clear();
}

TEST_CASE_TEMPLATE("drop skips a bad index, and it is no fault", T, int, half) {
  check_in_each_place<T>(BODY(device_span<T> cells, tally & checks) {
    const auto m = with_bounds<bounds::drop>(cells.subspan(2, 4).reshape(2, 2));
    const T one = static_cast<T>(1.0F);
    for (int i = -1; i <= 2; ++i) {
      for (int j = -1; j <= 2; ++j) {
        m(i, j) = one;
        relaxed_view(m)(i, j) += one;
        atomic_view(m).row(i)[j].store_add(one);
      }
    }
    for (int i = 0; i < 8; ++i)
      EXPECT(static_cast<float>(cells[i]) == (i >= 2 && i < 6 ? 3.0F : 0.0F));
    const device_span<const T, 2, bounds::drop> reader = m;
    EXPECT(static_cast<float>(reader(0, 2U)) == 0 &&
           static_cast<float>(atomic_view(m)(-1, 0).exchange(one)) == 0);
  });
}

TEST_CASE("a log hears nothing of a dropped index") {
  int cells[2] = {};
  fault_log log;
  const auto view = log.watch(device_span<int, 1, bounds::drop>(cells));
  view[-1] = 1;
  atomic_view(view)[__int128_t{1} << 64] += 1;
  CHECK(view.reshape(1, 2).row(1).empty());
  CHECK(log.count() == 0);
  CHECK(cells[0] + cells[1] == 0);
}
