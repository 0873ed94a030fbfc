// The index rule: every type at its limits, under every policy, against 128-bit arithmetic.
#include <doctest/doctest.h>

#include <array>
#include <climits>
#include <limits>
#include <optional>

#include <atomspan/fault_log.hpp>

#include "tests/support/expect.hpp"

using namespace atomspan;
using namespace testing;

namespace {

template <class I>
std::vector<I> limits_of(index_t extent) {
  using wide = __int128_t;
  const auto top = static_cast<I>(I{1} << (8 * sizeof(I) - 2));
  const bool is_signed = static_cast<I>(-1) < I{1};
  const auto most = is_signed ? static_cast<I>(top - 1 + top) : static_cast<I>(-1);
  std::vector<I> values = {most, static_cast<I>(most - 1), static_cast<I>(~most),
                           static_cast<I>(~most + 1), top};
  for (const wide base : {wide{0}, wide{extent}, wide{2} * extent, wide{3} * extent, wide{1} << 31,
                          wide{1} << 32, wide{1} << 63, wide{1} << 64}) {
    for (const wide near : {base - 1, base, base + 1}) {
      values.insert(values.end(), {static_cast<I>(near), static_cast<I>(-near)});
    }
  }
  return values;
}

template <class I>
std::optional<index_t> expected_position(bounds policy, I index, index_t extent) {
  if (extent == 0) return std::nullopt;
  const bool negative = index < I{1} && index != 0;
  const auto magnitude =
      negative ? 0 - static_cast<__uint128_t>(index) : static_cast<__uint128_t>(index);
  const auto size = static_cast<__uint128_t>(extent);
  if (!negative && magnitude < size) return static_cast<index_t>(magnitude);
  if (policy == bounds::clamp) return negative ? 0 : extent - 1;
  if (policy == bounds::periodic)
    return static_cast<index_t>(negative ? (size - magnitude % size) % size : magnitude % size);
  if (policy == bounds::wraparound && negative && magnitude <= size)
    return static_cast<index_t>(size - magnitude);
  return std::nullopt;
}

/// Element i holds i + 1, so a dropped read shows as 0.
template <bounds B, class I>
void check_policy(index_t extent) {
  std::vector<int> numbers;
  for (int i = 0; i < extent; ++i) numbers.push_back(i + 1);
  const support::buffer<int> memory(numbers);
  const std::vector<I> indices = limits_of<I>(extent);
  const support::buffer<I> given(indices);
  const support::buffer<int> read(2 * given.size());
  const device_span in(given.data(), given.size());
  const device_span out(read.data(), given.size(), 2);
  fault_log log;
  const auto span = log.watch(device_span<const int, 1, B>(memory.data(), extent));
  support::launch(
      in.size(), BODY(index_t id) {
        out(id, 1) = span.contains(in[id]);
        if constexpr ((B != bounds::periodic && B != bounds::clamp) || detail::signed_integer<I>) {
          out(id, 0) = span[in[id]];
        } else {
          out(id, 0) = span[as_index(in[id])];
        }
      });
  const std::vector<int> got = read.read();
  std::vector<int> expected;
  std::uint64_t faults = 0;
  for (const I index : indices) {
    const auto position = expected_position(B, index, extent);
    faults += position || B == bounds::drop ? 0U : 1U;
    expected.push_back(static_cast<int>(position.value_or(-1) + 1));
    expected.push_back(expected_position(bounds::strict, index, extent) ? 1 : 0);
  }
  INFO("policy ", B, ", extent ", extent);
  CHECK(got == expected);
  CHECK(log.count() == faults);
  log.clear();
}

}  // namespace

TEST_CASE_TEMPLATE("an index is judged by its value", I, std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t, int, unsigned, long, unsigned long, __int128_t, __uint128_t) {
  for (const index_t extent : {0, 1, 5, 127, 256, 70001}) {
    check_policy<bounds::wraparound, I>(extent);
    check_policy<bounds::strict, I>(extent);
    check_policy<bounds::periodic, I>(extent);
    check_policy<bounds::clamp, I>(extent);
    check_policy<bounds::drop, I>(extent);
  }
}

TEST_CASE_TEMPLATE("atomics wrap around too", T, int, unsigned long, float, double) {
  for (const place where : places()) {
    const auto cells = run_on(
        where, std::vector<T>(4), 5, BODY(device_span<T> span, index_t id) {
          const int picks[] = {-1, 3, -4, 0, -1};
          relaxed_view<thread_scope::device>(span)[picks[id]] += 1;
        });
    CHECK(cells == std::vector<T>{2, 0, 0, 3});
  }
}

TEST_CASE("every way to name an element agrees") {
  check_in_each_place<int>(BODY(device_span<int> cells, tally & checks) {
    const device_span<int, 2> m = cells.reshape(2, -1);
    const int* const element = &cells[7];
    const short pair[2] = {-1, 3};
    const std::array<unsigned, 2> other = {1, 3};
    EXPECT(&m(1, -1) == element && &m(pair) == element && &m[other] == element);
    EXPECT(&m.slice(-1, 3) == element && &m.slice(1)[3] == element &&
           &m.transpose()(3, 1) == element);
    EXPECT(&with_bounds<bounds::unchecked>(m)(0, 7) == element);
    EXPECT(&with_bounds<bounds::periodic>(m)(-3, 11) == element);
    EXPECT(&with_bounds<bounds::clamp>(m)(9, 9) == element);
    EXPECT(&with_bounds<bounds::clamp>(m).slice(-1)[3] == element);
    EXPECT(m.contains(other) && !m.contains(pair) && m.extent(-1) == 4 && m.stride(0) == 4);

    const atomic_span<int, 2> counters(m);
    counters(pair) = 5;
    for (const auto each : counters.slice(range{}, range{1, none, 2})) each += 1;
    EXPECT(counters.span().data() == cells.data() && counters.ravel()[-1] == 6);
    EXPECT(cells[0] == 0 && cells[1] == 1 && cells[2] == 0 && cells[5] == 1);
  });
}

#if GPU_BUILD
namespace {
__global__ void use_built_in_indices(int* cells) {
  const device_span row(cells, blockDim.x);
  static_assert(decltype(device_span(cells, 1, blockDim.x))::rank == 2);
  static_assert(decltype(device_span(cells, blockDim.z, blockDim.y, blockDim.x))::rank == 3);
  relaxed_view(device_span(reinterpret_cast<unsigned*>(cells), 3))[threadIdx.x] += threadIdx.x;
  with_bounds<bounds::periodic>(row.slice(range{threadIdx.x, none}))[as_index(blockIdx.x)] += 10;
}
}  // namespace

TEST_CASE("threadIdx and its kin serve as indices, extents and operands") {
  const support::buffer<int> cells(3);
  use_built_in_indices<<<1, 3>>>(cells.data());
  support::finish_kernels();
  CHECK(cells.read() == std::vector{10, 11, 12});
}
#endif

TEST_CASE("an int indexes an axis longer than any int") {
  constexpr int most = std::numeric_limits<int>::max();
  const support::buffer<char> anchor(1);
  const support::buffer<index_t> offsets(8);
  const device_span found(offsets.data(), 2, 4);
  for (const index_t extent : {index_t{1} << 31, (index_t{1} << 32) - 1, (index_t{1} << 33) + 5}) {
    const device_span<char, 2> wide(anchor.data(), 2, extent);  // never read
    const support::buffer<int> given(std::vector{7, most, -1, -most - 1});
    const int* const indices = given.data();
    support::launch(
        4, BODY(index_t id) {
          found(0, id) = &wide(1, indices[id]) - wide.data();
          found(1, id) = &with_bounds<bounds::periodic>(wide)(3, indices[id]) - wide.data();
        });
    const std::vector<index_t> got = offsets.read();
    const index_t expected[] = {7, most, extent - 1, extent - most - 1};
    for (std::size_t i = 0; i < got.size(); ++i) CHECK(got[i] == extent + expected[i % 4]);
  }
}

TEST_CASE_TEMPLATE("a periodic grid of three axes wraps near and far", I, std::int8_t, int, long) {
  const support::buffer<char> cells(3 * 1 * 5);
  const device_span<char, 3, bounds::periodic> grid(cells.data(), 3, 1, 5);
  std::vector<I> indices{std::numeric_limits<I>::min(), std::numeric_limits<I>::max()};
  for (I index = -11; index <= 11; ++index) indices.push_back(index);
  const support::buffer<I> given(indices);
  const device_span all(given.data(), given.size());
  const support::buffer<index_t> offsets(all.size() * all.size());
  const device_span found(offsets.data(), all.size(), all.size());
  support::launch(
      all.size(), BODY(index_t i) {
        for (index_t k = 0; k < all.size(); ++k)
          found(i, k) = &grid(all[i], all[k] % 2, all[k]) - grid.data();
      });
  std::vector<index_t> expected;
  for (const I i : indices) {
    for (const I k : indices) expected.push_back((i % 3 + 3) % 3 * 5 + (k % 5 + 5) % 5);
  }
  CHECK(offsets.read() == expected);
}

TEST_CASE("a periodic grid of three axes has the right offsets, however large") {
  constexpr index_t big = index_t{1} << 16;
  const support::buffer<char> anchor(1);
  const support::buffer<index_t> offsets(4);
  index_t* const found = offsets.data();
  for (const auto [a, b, c] : std::vector<std::array<index_t, 3>>{
           {3, 4, 5}, {big, big - 1, big}, {big + 1, big, 3}, {2, 3, big * big + 2}}) {
    const device_span<char, 3, bounds::periodic> grid(anchor.data(), a, b, c);  // never read
    support::launch(
        1, BODY(index_t) {
          const auto i = static_cast<int>(grid.extent(0) - 1);
          const auto j = static_cast<int>(grid.extent(1) - 1);
          found[0] = &grid(i, j, 2) - grid.data();
          found[1] = &grid(index_t{i}, j, grid.extent(2) - 1) - grid.data();
          found[2] = &grid(i + 1, -1, -1) - grid.data();
          found[3] = &grid(0, 0, big * big) - grid.data();
        });
    CHECK(offsets.read() ==
          std::vector{(a * b - 1) * c + 2, a * b * c - 1, b * c - 1, big * big % c});
  }
}

TEST_CASE("a periodic grid wraps any int on an axis about as long as an int reaches") {
  const std::vector<int> indices{INT_MIN, INT_MIN + 1, -(1 << 30) - 1, -(1 << 30), -1,
                                 0,       1 << 30,     INT_MAX - 1,    INT_MAX};
  const support::buffer<int> given(indices);
  const support::buffer<char> anchor(1);
  const support::buffer<index_t> offsets(given.size());
  const int* const all = given.data();
  index_t* const found = offsets.data();
  for (const index_t side : {(1L << 30) - 1, 1L << 30, 3L << 29, (1L << 31) - 1, 3L << 30}) {
    const device_span<char, 3, bounds::periodic> grid(anchor.data(), 1, 1, side);  // never read
    support::launch(
        given.size(), BODY(index_t i) { found[i] = &grid(0, 0, all[i]) - grid.data(); });
    std::vector<index_t> expected;
    for (const int index : indices) expected.push_back((index % side + side) % side);
    CHECK(offsets.read() == expected);
  }
}

TEST_CASE("a span reaches past 2^32 elements" * doctest::skip(!GPU_BUILD)) {
  constexpr index_t side = 66000;
  const support::buffer<std::uint8_t> memory(side * side);
  const device_span flat(memory.data(), memory.size());
  support::launch(
      1, BODY(index_t) {
        const auto square = relaxed_view<thread_scope::device>(flat.reshape(side, side));
        square(-1, -1) += 1;
        square.slice(range{none, none, -1})(0, -1) += 2;
        relaxed_view(flat)[side * side - 1] += 4;
        flat[-2] = 9;
      });
  std::array<std::uint8_t, 4> tail{};
  support::copy_bytes(tail.data(), memory.data() + memory.size() - 4, 4);
  CHECK(tail == std::array<std::uint8_t, 4>{0, 0, 9, 7});
}
