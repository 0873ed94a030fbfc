// Each type, operation, index width and rank appears; their product would take too long to build.
#include <complex>

#include "tests/scatter/reference.hpp"

using namespace atomspan;
using namespace testing;

TEST_CASE("integer scatters equal a serial run") {
  check_elements<int, int>(op::add, operation::add);
  check_elements<std::uint64_t, std::int8_t>(op::add, operation::add);
  check_elements<std::uint8_t, unsigned>(op::multiply, operation::mul);
  check_elements<std::int16_t, long>(op::minimum, operation::min);
  check_elements<long, std::uint16_t>(op::fmax, operation::max);
  check_elements<std::int8_t, int>(op::bitwise_and, operation::bit_and);
  check_elements<unsigned, unsigned long>(op::bitwise_xor, operation::bit_xor);
  check_rows<std::uint16_t, int>(op::bitwise_or, operation::bit_or);
}

TEST_CASE("floating scatters equal a serial run where that is exact") {
  check_elements<float, int>(op::unordered_add, operation::add);
  check_elements<float, int>(op::maximum, operation::fmaximum);
  check_elements<double, long>(op::fmin, operation::fminimum_num);
  check_elements<half, int>(op::unordered_add, operation::add);
  check_elements<bfloat16, int>(op::multiply, operation::mul);
  check_rows<float, int>(op::unordered_add, operation::add);
  check_rows<bfloat16, long>(op::unordered_add, operation::add);
  check_rows<half, int>(op::minimum, operation::fminimum);
}

TEST_CASE("unordered sums stay within the summation bound") {
  constexpr index_t count = 300'000;
  const std::vector<int> indices = draw_keys<int>(keys::skewed, count, 1000);
  std::mt19937_64 random(3);
  std::lognormal_distribution<float> size(0, 4);
  std::vector<float> values;
  std::vector<double> sums(1000);
  std::vector<double> magnitudes(1000);
  std::vector<double> terms(1000);
  for (const int index : indices) {
    values.push_back(random() % 2 == 0 ? size(random) : -size(random));
    device_span(sums.data(), 1000)[index] += values.back();
    device_span(magnitudes.data(), 1000)[index] += std::abs(values.back());
    device_span(terms.data(), 1000)[index] += 1;
  }
  const support::buffer<int> picks(indices);
  const support::buffer<float> in(values);
  const support::buffer<float> out(1000);
  scatter_reduce(here(), device_span(out.data(), 1000), device_span(picks.data(), count),
                 device_span(in.data(), count), op::unordered_add);
  const std::vector<float> got = out.read();
  for (std::size_t bin = 0; bin < got.size(); ++bin) {
    CHECK(std::abs(got[bin] - sums[bin]) <= terms[bin] * 0x1p-24 * magnitudes[bin]);
  }
}

TEST_CASE("unordered halves are summed in float, and bins that no index names keep their bits") {
  const half nan = from_bits<half>(0x7d01);
  const support::buffer<half> out(std::vector{nan, half(0.0F), from_bits<half>(0x8000), nan});
  const support::buffer<int> one(std::vector{1});
  // Added one by one, a half would stop growing at 8.
  scatter_reduce(here(), device_span(out.data(), 4), strided_span(one.data(), {1 << 20}, {0}),
                 half(0x1p-8F), op::unordered_add);
  const std::vector<half> got = out.read();
  CHECK(static_cast<float>(got[1]) == 4096);
  CHECK(bits_of(got[0]) == 0x7d01);
  CHECK(bits_of(got[2]) == 0x8000);
  CHECK(bits_of(got[3]) == 0x7d01);
}

TEST_CASE("unordered complex numbers and pairs are added in each component") {
  using complex = std::complex<float>;
  constexpr index_t count = 9000;
  const support::buffer<int> picks(draw_keys<int>(keys::sorted, count, 3));
  const support::buffer<complex> in(std::vector<complex>(count, {1, -2}));
  const support::buffer<complex> out(3);
  const device_span indices(picks.data(), count);
  scatter_reduce(here(), device_span(out.data(), 3), indices, device_span(in.data(), count),
                 op::unordered_add);
  CHECK(out.read() == std::vector<complex>(3, {3000, -6000}));

  const support::buffer<half2> pairs(3);
  scatter_reduce(here(), device_span(pairs.data(), 3), indices, from_bits<half2>(0xc0003c00),
                 op::unordered_add);
  CHECK(bits_of(pairs.read()[2]) == (bits_of(half(-6000.0F)) << 16 | bits_of(half(3000.0F))));
}

TEST_CASE("a cache is flushed as the keys move on" * doctest::skip(!GPU_BUILD)) {
  // The executor has few multiprocessors, so fewer updates make more rounds.
  constexpr index_t elements = ON_EXECUTOR ? 1'100'000 : 40'000'000;
  check_scatter<int, int, 1>(op::add, operation::add, {keys::skewed, elements, 300'000});
  if (!ON_EXECUTOR)  // on which the next test already flushes a cache of rows
    check_scatter<float, int, 2>(op::unordered_add, operation::add,
                                 {keys::skewed, 600'000, 30'000, 32});
}

TEST_CASE("many rows and long rows stream through the row kernel" * doctest::skip(!GPU_BUILD)) {
  for (const scenario& asked : large_row_scenarios())
    check_scatter<float, int, 2>(op::unordered_add, operation::add, asked);
  check_scatter<float, int, 2>(op::unordered_add, operation::add,
                               {keys::skewed, 70'000, 30'000, 33, true});
}

#if GPU_BUILD
TEST_CASE("the row kernel takes few rows of floats too, though the plan gives them to another") {
  for (const scenario& asked : row_scenarios()) {
    if (asked.columns == 0) continue;
    std::mt19937_64 random(11);
    const auto draw = [&] { return draw_value<float>(operation::add, random); };
    const scatter_case<float, int> posed(asked, draw, draw);
    std::vector<float> expected = posed.before;
    posed.for_each_update(expected, [](float& bin, float value) { bin += value; });
    const support::buffer<float> out(posed.before);
    const support::buffer<float> in(posed.values);
    const support::buffer<int> picks(posed.indices);
    const auto job =
        detail::arguments_of<detail::unordered_add_op>(
            posed.rows_of(out.data()), device_span(picks.data() + posed.skip, asked.count),
            device_span(in.data() + posed.skip, asked.count, asked.columns))
            .job();
    const detail::gpu_call call{{nullptr, nullptr, true}, nullptr, detail::current_limits()};
    const auto plan = detail::plan_tables<decltype(job)::reducer>(job.sizes(), call.limits, true);
    detail::enqueue_stream(job, call, plan, false);
    INFO(asked.count, " into ", asked.bins, " x ", asked.columns);
    CHECK(std::ranges::equal(out.read(), expected, {}, bits_of<float>, bits_of<float>));
  }
}

namespace {
/// With the strategy of a scatter too large for the executor.
template <class T, class Op>
void check_sampled(Op /*op*/, operation which, keys kind, bool prefers_buckets) {
  std::mt19937_64 random(11);
  const auto draw = [&] { return draw_value<T>(which, random); };
  const scatter_case<T, int> posed({kind, 140'001, 300'000}, draw, draw);
  std::vector<T> expected = posed.before;
  posed.for_each_update(expected, [&](T& bin, T value) { bin = model(which, bin, value); });
  const support::buffer<T> out(posed.before);
  const support::buffer<T> in(posed.values);
  const support::buffer<int> picks(posed.indices);
  const auto job = detail::arguments_of<Op>(device_span(out.data(), posed.asked.bins),
                                            device_span(picks.data(), picks.size()),
                                            device_span(in.data(), in.size()))
                       .job();
  const detail::gpu_limits limits = detail::current_limits();
  const support::buffer<detail::call_notes> scratch(
      detail::plan_buckets<typename decltype(job)::tally>(job.sizes(), limits).bytes /
          index_t{sizeof(detail::call_notes)} +
      1);
  detail::enqueue(detail::gpu_strategy::buckets_if_spread, job,
                  {{scratch.data(), nullptr, true}, nullptr, limits}, true);
  CHECK(std::ranges::equal(out.read(), expected, {}, identity_of<T>, identity_of<T>));
  CHECK((scratch.read()[0].prefers_buckets != 0) == prefers_buckets);
}
}  // namespace

TEST_CASE("a sample of the keys chooses between buckets and streaming") {
  check_sampled<int>(op::add, operation::add, keys::uniform, true);
  check_sampled<int>(op::add, operation::add, keys::sorted, false);
  check_sampled<int>(op::add, operation::add, keys::clustered, false);
  check_sampled<float>(op::maximum, operation::fmaximum, keys::uniform, true);
  check_sampled<double>(op::fmin, operation::fminimum_num, keys::uniform, true);
}

TEST_CASE("scatters of millions of updates equal a serial run" * doctest::skip(ON_EXECUTOR)) {
  check_scatter<int, int, 1>(op::add, operation::add, {keys::uniform, 17'000'000, 300'000});
  check_scatter<float, int, 1>(op::maximum, operation::fmaximum, {keys::skewed, 4'200'000, 1000});
  check_scatter<half, int, 2>(op::minimum, operation::fminimum, {keys::skewed, 110'000, 3000, 40});
  check_scatter<std::uint16_t, int, 2>(op::bitwise_or, operation::bit_or,
                                       {keys::skewed, 110'000, 3000, 41});
}

TEST_CASE("two streams that gather states lose nothing" * doctest::skip(ON_EXECUTOR)) {
  constexpr int count = 4096;
  constexpr int bins = 1 << 20;
  const support::buffer<int> picks(draw_keys<int>(keys::sorted, count, bins));
  const support::buffer<bfloat16> out(std::vector(bins, bfloat16(1.0F)));
  support::finish_kernels();
  fault_log log;
  GPU(Stream_t) streams[2] = {};
  for (auto& stream : streams) GPU_CALL(StreamCreateWithFlags, &stream, GPU(StreamNonBlocking));
  for (int round = 0; round < 100; ++round) {
    scatter_reduce(on_gpu{streams[round % 2], log}, device_span(out.data(), bins),
                   device_span(picks.data(), count), bfloat16(2.0F), op::multiply);
  }
  log.check();
  CHECK(std::ranges::count(out.read(), bits_of(bfloat16(0x1p100F)), bits_of<bfloat16>) == count);
  for (const auto stream : streams) GPU_CALL(StreamDestroy, stream);
}
#endif

TEST_CASE("more than 2^32 updates" * doctest::skip(!GPU_BUILD || ON_EXECUTOR)) {
  constexpr index_t count = (index_t{1} << 32) + 12345;
  const support::buffer<std::int8_t> picks(count);
  const std::int8_t last = -1;
  support::copy_bytes(picks.data() + count - 1, &last, 1);
  const support::buffer<std::uint64_t> out(2);
  scatter_add(here(), device_span(out.data(), 2), device_span(picks.data(), count), 1);
  CHECK(out.read() == std::vector<std::uint64_t>{count - 1, 1});
}
