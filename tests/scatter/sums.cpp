// Sums that floating additions get wrong, and what is particular to exact ones.
#include <complex>

#include "support/launch.hpp"
#include "tests/scatter/exact.hpp"

using namespace atomspan;
using namespace testing;

namespace {

using shapes = std::vector<std::pair<int, int>>;  // bins and columns

/// One bin of few and of many, so that each strategy for single elements meets the terms.
template <class Scatter>
void check_bin(float old, float expected, const Scatter& scatter) {
  for (const index_t bins : {4, 1 << 20}) {
    const support::buffer<float> out(bins);
    support::copy_bytes(out.data() + 1, &old, sizeof old);
    scatter(device_span(out.data(), bins));
    CHECK(bits_of(out.read()[1]) == bits_of(expected));
  }
}

void check_ones(float old, index_t count, float expected) {
  const support::buffer<int> one(std::vector{1});
  check_bin(old, expected, [&](device_span<float> out) {
    scatter_add(here(), out, strided_span<const int, 1>(one.data(), {count}, {0}), 1.0F);
  });
}

void check_terms(float old, const std::vector<float>& terms, float expected) {
  const support::buffer<int> ones(std::vector<int>(terms.size(), 1));
  const support::buffer<float> in(terms);
  check_bin(old, expected, [&](device_span<float> out) {
    scatter_add(here(), out, device_span(ones.data(), ones.size()),
                device_span(in.data(), in.size()));
  });
}

}  // namespace

TEST_CASE("a sum does not saturate" * doctest::skip(is_slow)) {
  check_ones(0, 100'000'000, 100'000'000.0F);
}

TEST_CASE("a thread's own amount does not overflow" * doctest::skip(is_slow)) {
  // The small term starts the window, so that all the others fill the top of a word.
  constexpr float largest = 0x1.fffffep0F;
  std::vector<float> terms(1 << 26, largest);
  terms[12345] = 0x1p-31F;
  check_terms(0, terms,
              static_cast<float>(((1 << 26) - 1) * static_cast<long double>(largest) + 0x1p-31L));
}

TEST_CASE("small terms do not vanish, and large ones cancel") {
  check_ones(0x1p24F, 1000, 16'778'216.0F);
  check_terms(0, {1e8F, 1, -1e8F}, 1);
  check_terms(1e8F, {1, -1e8F}, 1);
}

TEST_CASE("updates that come to zero leave the bits, and any other sum of zero is +0") {
  const auto odd_nan = from_bits<float>(0xff800123);
  check_terms(-0.0F, {3, -3, 0}, -0.0F);
  check_terms(odd_nan, {0x1p100F, 0x1p-100F, -0x1p100F, -0x1p-100F}, odd_nan);
  check_terms(odd_nan, {1}, from_bits<float>(0x7fc00000));
  check_terms(-3, {1, 2}, 0.0F);
}

TEST_CASE("every run gives the same bits") {
  std::mt19937_64 random(1);
  std::normal_distribution<float> normal;
  const scatter_case<float, int> posed(
      {keys::uniform, is_slow ? 1 << 15 : 1 << 20, 1000}, [] { return 0.0F; },
      [&] { return normal(random); });
  const std::vector<float> expected = exact_results(posed);
  for (int run = 0; run < (GPU_BUILD ? 10 : 7); ++run)
    posed.check<1>(op::add, expected, bits_of<float>);
}

TEST_CASE("each component of a vector is exact") {
  using complex = std::complex<float>;
  const support::buffer<int> picks(std::vector{2, 2, 0, 2});
  const std::vector<complex> terms = {{1e8F, 1}, {1, 0x1p-30F}, {5, 6}, {-1e8F, -1}};
  const support::buffer<complex> in(terms);
  const device_span indices(picks.data(), 4);
  for (const auto& [bins, columns] : shapes{{3, 1}, {50'000, 1}, {50'000, 2}, {3, 7}}) {
    // Every other column, so that neighbouring components are not evenly spaced.
    const support::buffer<complex> out(bins * columns * 2);
    const auto rows = device_span(out.data(), bins, 2 * columns).slice(range{}, range{0, none, 2});
    scatter_add(here(), rows, indices, device_span(in.data(), 4, 1).broadcast_to(4, columns));
    scatter_add(here(), rows, indices.first(2), complex{0, 0x1p-31F});
    std::vector<complex> expected(static_cast<std::size_t>(out.size()));
    const device_span wanted(expected.data(), bins, columns, 2);
    for (int column = 0; column < columns; ++column) {
      wanted(0, column, 0) = {5, 6};
      wanted(2, column, 0) = {1, 0x1p-29F};
    }
    CHECK(out.read() == expected);
  }
}

TEST_CASE("pairs of halves are exact, in rows of any length") {
  const auto pair = [](float x, float y) {
    return from_bits<half2>(bits_of(half(y)) << 16 | bits_of(half(x)));
  };
  const support::buffer<int> picks(std::vector{1, 1, 1});
  for (const auto& [bins, columns] : shapes{{2, 1}, {9000, 1}, {9000, 8}, {9000, 9}}) {
    std::vector<half2> terms;
    for (const half2& term : {pair(2048, 60'000), pair(1, 60'000), pair(0x1p-24F, -60'000)})
      terms.insert(terms.end(), static_cast<std::size_t>(columns), term);
    const support::buffer<half2> in(terms);
    const support::buffer<half2> out(index_t{bins} * columns);
    scatter_add(here(), device_span(out.data(), bins, columns), device_span(picks.data(), 3),
                device_span(in.data(), 3, columns));
    const std::vector<half2> got = out.read();
    CHECK(std::ranges::count(got, bits_of(pair(2050, 60'000)), bits_of<half2>) == columns);
    CHECK(std::ranges::count(got, 0U, bits_of<half2>) == out.size() - columns);
  }
}

TEST_CASE("a bad index leaves every strategy's output unchanged") {
  for (const auto& [bins, columns] :
       shapes{{4, 1}, {300'000, 1}, {300'000, 3}, {4, 40}, {9000, 40}}) {
    for (const int count : {700, 150'000 / columns}) {
      std::vector<int> keys(static_cast<std::size_t>(count), 1);
      keys[keys.size() - 100] = bins;
      keys.back() = -bins - 1;
      const support::buffer<int> picks(keys);
      const support::buffer<float> out(bins * columns);
      const device_span rows(out.data(), bins, columns);
      const device_span indices(picks.data(), count);
      const std::string first = "atomspan: index " + std::to_string(bins) + " is out";
      CHECK_THROWS_WITH_AS(scatter_add(here(), rows, indices, 1.0F),
                           doctest::Contains(first.c_str()), index_error);
      CHECK(std::ranges::count(out.read(), 0.0F) == out.size());
#if GPU_BUILD
      fault_log log;
      scatter_add(on_gpu{nullptr, log}, rows, indices, 1.0F);
      CHECK(log.count() == 2);
      log.clear();
      CHECK(std::ranges::count(out.read(), static_cast<float>(count - 2)) == columns);
#endif
    }
  }
}

#if GPU_BUILD
namespace {
template <class T>
void check_two_streams(int count, int bins, int columns) {
  constexpr int rounds = ON_EXECUTOR ? 1 : 40;
  const support::buffer<int> picks(draw_keys<int>(keys::sorted, count, bins));
  const support::buffer<T> out(bins * columns);
  support::finish_kernels();
  fault_log log;
  GPU(Stream_t) streams[2] = {};
  for (auto& stream : streams) GPU_CALL(StreamCreateWithFlags, &stream, GPU(StreamNonBlocking));
  for (int round = 0; round < rounds; ++round) {
    for (const auto stream : streams) {
      scatter_add(on_gpu{stream, log}, device_span(out.data(), bins, columns),
                  device_span(picks.data(), count), T(1.0F));
    }
  }
  log.check();
  const int each = 2 * rounds * (count / bins);
  CHECK(std::ranges::count(out.read(), bits_of(T(static_cast<float>(each))), bits_of<T>) ==
        out.size());
  for (const auto stream : streams) GPU_CALL(StreamDestroy, stream);
}

/// Each thread counts up four elements, having seen only some of them rightly. Those of two
/// threads share a word, and so do the ends of a thread's own.
template <class T>
__global__ void count_up(T* cells, unsigned* still_due) {
  T* const first = cells + 4 * threadIdx.x;
  T* const elements[] = {first, first + 1, first + 2, first + 3};
  T seen[4];
  for (unsigned j = 0; j < 4; ++j) seen[j] = (threadIdx.x >> j & 1U) != 0 ? T{9} : T{7};
  still_due[threadIdx.x] =
      detail::try_commit(elements, seen, 15, [](T(&values)[4], unsigned /*due*/) {
        for (T& value : values) ++value;
        return 0U;
      });
}

template <class T>
void check_swaps(int offset) {
  const support::buffer<T> cells(std::vector<T>(72, 7));
  const support::buffer<unsigned> still_due(16);
  support::run_kernel(count_up<T>, {1, 16}, cells.data() + offset, still_due.data());
  const std::vector<unsigned> due = still_due.read();
  std::vector<T> expected(72, 7);
  for (unsigned thread = 0; thread < 16; ++thread) {
    // Two halves that fill a word are swapped together, or not at all.
    const unsigned partners =
        sizeof(T) == 2 && offset == 0 ? (thread & 5U) << 1 | (thread & 10U) >> 1 : 0;
    CHECK(due[thread] == (thread | partners));
    for (unsigned j = 0; j < 4; ++j)
      if ((due[thread] >> j & 1U) == 0)
        expected[static_cast<unsigned>(offset) + 4 * thread + j] = 8;
  }
  CHECK(cells.read() == expected);
}
}  // namespace

TEST_CASE("two streams into one output lose nothing") {
  for (const auto& [bins, columns] : shapes{{512, 1}, {65536, 1}, {512, 64}})
    check_two_streams<float>(ON_EXECUTOR ? bins : 65536, bins, columns);
  constexpr int rows = ON_EXECUTOR ? 512 : 65536;
  check_two_streams<bfloat16>(2 * rows, rows, 33);
}

TEST_CASE("a small element is swapped only if it is as it was seen, whatever its neighbours are") {
  for (const int offset : {0, 1}) {
    check_swaps<std::uint16_t>(offset);
    check_swaps<std::uint8_t>(offset);
  }
}
#endif
