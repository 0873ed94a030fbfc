// Faults on the host, and what holds at compile time.
#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

#include <atomspan/atomspan.hpp>

using namespace atomspan;

namespace {

constexpr int table[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
constexpr int row[6] = {0, 1, 2, 3, 4, 5};

struct base {};
struct derived : base {
  int more;
};

template <class Span, class I>
concept indexable = requires(Span span, I index) { span[index]; };

static_assert(std::is_same_v<decltype(device_span(table)), device_span<const int, 2>>);
static_assert(
    std::is_same_v<decltype(strided_span(row, {2, 3}, {1, 2})), strided_span<const int, 2>>);
static_assert(std::is_same_v<decltype(relaxed_view(device_span<int>())),
                             atomic_span<int, 1, thread_scope::system, memory_order::relaxed>>);
static_assert(std::is_convertible_v<decltype(atomic_span<int>()[0]), device_atomic_ref<int>>);
static_assert(std::is_constructible_v<device_atomic_ref<int>, decltype(atomic_span<int>()[0])>);
static_assert(sizeof(device_span<int>) == 16 && sizeof(strided_span<int, 2>) == 40 &&
              sizeof(atomic_span<int>) == 16);
static_assert(std::is_trivially_copyable_v<device_span<std::string>> &&
              std::is_trivially_copyable_v<strided_span<int, 3>> &&
              std::is_trivially_copyable_v<atomic_span<int>>);
static_assert(std::is_convertible_v<device_span<int, 2>, strided_span<const int, 2>>);
static_assert(!std::is_convertible_v<device_span<const int>, device_span<int>>);
static_assert(!std::is_convertible_v<strided_span<int>, device_span<int>>);
static_assert(!std::is_constructible_v<device_span<base>, derived*, int>);
static_assert(!indexable<device_span<int>, bool> && !indexable<device_span<int>, double> &&
              !indexable<device_span<int, 2>, int>);
static_assert(std::ranges::contiguous_range<device_span<int, 2>> &&
              std::ranges::random_access_range<strided_span<int, 2>>);
static_assert(device_span(row).slice(range{none, none, -2})[1] == 3);
static_assert(device_span(row).reshape(2, -1).transpose()(-1, 0) == 2);

template <class Span>
std::vector<int> elements(Span span) {
  return {span.begin(), span.end()};
}

}  // namespace

TEST_CASE("a bad index is named, with its axis and size") {
  const device_span m(table);
  CHECK_THROWS_WITH_AS(m(0, 5), "atomspan: index 5 is out of bounds for axis 1 with size 4",
                       index_error);
  CHECK_THROWS_WITH_AS(m(-4, 9), "atomspan: index -4 is out of bounds for axis 0 with size 3",
                       std::out_of_range);
  CHECK_THROWS_WITH(m(0, ~0ULL),
                    "atomspan: index 18446744073709551615 is out of bounds for axis 1 with size 4");
  CHECK_THROWS_WITH(m(0, __int128_t{1} << 64),
                    "atomspan: an index beyond 64 bits is out of bounds for axis 1 with size 4");
  CHECK_THROWS_WITH(m.slice(range{}, 7),
                    "atomspan: index 7 is out of bounds for axis 1 with size 4");
  CHECK_THROWS_AS(with_bounds<bounds::strict>(m)(-1, 0), index_error);
  CHECK_THROWS_AS(with_bounds<bounds::periodic>(m).slice(3), index_error);
  CHECK_THROWS_AS(m.extent(2), index_error);
  CHECK_THROWS_AS(atomic_view(m)(3, 0).load(), index_error);
}

TEST_CASE("an impossible shape is a shape_error") {
  constexpr index_t big = index_t{1} << 62;
  int cells[4] = {};
  CHECK_THROWS_WITH_AS(device_span(cells, 2, -2), "atomspan: extent -2 of axis 1 is negative",
                       std::invalid_argument);
  CHECK_THROWS_AS(device_span<int>(nullptr, 1), shape_error);
  CHECK_THROWS_AS(device_span(cells, ~0ULL), shape_error);
  CHECK_THROWS_AS(device_span(cells, big), shape_error);
  CHECK_THROWS_AS(device_span(cells, 0, big / 8, big / 8), shape_error);
  CHECK_THROWS_AS(strided_span(cells, {3}, {big / 2}), shape_error);
  CHECK_THROWS_AS(strided_span(cells, {2, 2}, {big / 4, -big / 4}), shape_error);
  CHECK_THROWS_AS(strided_span(cells, {big, big}, {0, 0}), shape_error);
  CHECK_THROWS_AS(device_span(cells).reshape(4, big + 1), shape_error);
  CHECK_THROWS_AS(device_span(cells).reshape(-1, -1), shape_error);
  CHECK_THROWS_AS(device_span(cells).reshape(-2, 2), shape_error);
  CHECK_THROWS_AS(device_span(cells, 0).reshape(0, -1), shape_error);
  CHECK_THROWS_AS(device_span(cells).slice(range{none, none, 0}), shape_error);
  CHECK_THROWS_AS(device_span(table).transpose(0, -2), shape_error);
  CHECK(device_span<int, 2>(nullptr, 5, 0).slice(range{2, 4}).data() == nullptr);
}

TEST_CASE("slices follow Python") {
  const device_span four(row, 4);
  CHECK(elements(four.slice(range{none, none, -1})) == std::vector{3, 2, 1, 0});
  CHECK(four.slice(range{2, -1, -1}).empty());
  CHECK(elements(four.slice(range{10, none, -2})) == std::vector{3, 1});
  CHECK(elements(four.slice(range{std::uint8_t{1}, ~0ULL, __int128_t{1} << 100})) ==
        std::vector{1});
}

TEST_CASE("a slice is reshaped only without a copy") {
  std::vector<int> cells(150);
  const auto part = device_span(cells.data(), 10, 5, 3).slice(range{2, 8}, range{}, range{none, 2});
  CHECK(part.reshape(30, 2).stride(0) == 3);
  CHECK(part.reshape(30, 2).stride(1) == 1);
  CHECK_THROWS_AS(part.reshape(60), shape_error);
}

TEST_CASE("offsets have 64 bits") {
  const detail::row_major<2> layout{{70000, 70000}};
  const index_t last = detail::resolve<bounds::wraparound>(-1, 70000).at;
  CHECK(layout.offset({last, last}) == 4'899'999'999);
}

TEST_CASE("standard algorithms work on a strided span") {
  int cells[2][3] = {{5, 4, 3}, {2, 1, 0}};
  std::ranges::sort(device_span(cells).transpose());
  CHECK(elements(device_span(cells)) == std::vector{0, 2, 4, 1, 3, 5});
  const auto columns = device_span(cells).transpose();
  CHECK(std::vector<int>(std::reverse_iterator(columns.end()),
                         std::reverse_iterator(columns.begin())) == std::vector{5, 4, 3, 2, 1, 0});
}
