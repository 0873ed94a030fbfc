// What a model asks of scatter: axes, padding, means, positions and assignment.
#include <complex>

#include "tests/scatter/ways.hpp"

using namespace atomspan;
using namespace testing;

namespace {

template <class T>
struct array : support::buffer<T> {
  array(std::initializer_list<T> items) : support::buffer<T>(std::vector<T>(items)) {}
  using support::buffer<T>::buffer;

  device_span<T> all() const { return {this->data(), this->size()}; }
  auto as(auto... extents) const { return all().reshape(extents...); }
};

using positions = std::vector<std::int64_t>;

struct alignas(16) label {
  bool operator==(const label&) const = default;
  std::int64_t node;
  std::int64_t colour;
};

}  // namespace

TEST_CASE("a mean leaves out the old value, and so does any operation that replaces") {
  const array<int> picks{0, 0, 1};
  const array<float> values{2, 4, 9};
  const array<float> out{7, 7, 7};
  scatter_reduce(here(), out.all(), picks.all(), values.all(), op::mean);
  CHECK(out.read() == std::vector<float>{3, 9, 7});
  scatter_add(here(), out.all(), picks.all(), values.all(), {.replace = true});
  CHECK(out.read() == std::vector<float>{6, 9, 7});

  const array<float> cancelling{2, -2, -0.0F};
  scatter_add(here(), out.all(), picks.all(), cancelling.all(), {.replace = true});
  CHECK(bits_of(out.read()[0]) == 0);
  CHECK(bits_of(out.read()[1]) == 0);
}

TEST_CASE("a starting zero does not beat negative values") {
  const array<int> picks{0, 1, 0, 1};
  const array<float> values{-1, -2, -3, -2};
  const array<float> out(3);
  const array<std::int64_t> where(3);
  scatter_arg_max(here(), out.all(), where.all(), picks.all(), values.all());
  CHECK(out.read() == std::vector<float>{-1, -2, 0});
  CHECK(where.read() == positions{0, 1, -1});
  scatter_arg_max(here(), out.all(), where.all(), picks.all().first(0), values.all().first(0));
  CHECK(where.read() == positions{-1, -1, -1});
}

TEST_CASE("an extreme has the bits of the first update that equals it") {
  const std::vector<unsigned> bits = {0x80000000, 0, 0x3f800000, 0xffc00001, 0x7fc00002};
  const array<unsigned> values(bits);
  const array<int> picks{0, 0, 1, 1, 1};
  const array<unsigned> out(2);
  const array<std::int64_t> where(2);
  scatter_arg_max(here(), device_span(reinterpret_cast<float*>(out.data()), 2), where.all(),
                  picks.all(), device_span(reinterpret_cast<float*>(values.data()), 5));
  CHECK(out.read() == std::vector{bits[0], bits[3]});
  CHECK(where.read() == positions{0, 3});
}

TEST_CASE("narrow values and bool") {
  const array<int> picks{0, 0, 1, 1};
  const array<std::uint16_t> large{40000, 40000};
  const array<std::int64_t> total(1);
  scatter_add(here(), total.all(), picks.all().first(2), large.all());
  CHECK(total.read()[0] == 80000);

  const array<char> flags{1, 0, 0, 0};
  const array<char> any(4);  // an update of a byte touches its whole word
  scatter_reduce(here(), device_span(reinterpret_cast<bool*>(any.data()), 2), picks.all(),
                 device_span(reinterpret_cast<bool*>(flags.data()), 4), op::bitwise_or);
  CHECK(any.read() == std::vector<char>{1, 0, 0, 0});

  const array<std::complex<float>> pairs{{1, 0x1p-149F}, {0x1p-40F, 0}};
  const array<std::complex<double>> wide(1);
  scatter_add(here(), wide.all(), picks.all().first(2), pairs.all());
  CHECK(wide.read()[0] == std::complex<double>(1 + 0x1p-40, 0x1p-149));
}

TEST_CASE("the last writer wins, for any value") {
  const array<int> picks{0, 1, 1, 1, 2};
  const array<int> values{11, 12, 13, 14, 15};
  const array<int> out{1, 2, 3, 4};
  scatter_reduce(here(), out.all(), picks.all(), values.all(), op::assign);
  CHECK(out.read() == std::vector{11, 14, 15, 4});

  const array<label> given{{1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}};
  const array<label> labels(3);
  scatter_reduce(here(), labels.all(), picks.all(), given.all(), op::assign);
  scatter_reduce(here(), labels.all(), picks.all().first(1), label{8, 9}, op::assign);
  CHECK(labels.read() == std::vector<label>{{8, 9}, {4, 4}, {5, 5}});

  const array<const int*> pointers(3);
  scatter_reduce(here(), pointers.all(), picks.all().last(1), values.data(), op::assign);
  CHECK(pointers.read() == std::vector<const int*>{nullptr, nullptr, values.data()});

  const array<std::complex<float>> narrow{{1, 2}, {3, 4}};
  const array<std::complex<double>> wide(2);
  scatter_reduce(here(), wide.all(), picks.all().subspan(1, 2), narrow.all(), op::assign);
  CHECK(wide.read()[1] == std::complex<double>(3, 4));
}

TEST_CASE("values broadcast, and indices may pick single elements") {
  const array<int> rows{0, 2, 0};
  const array<int> row{1, 2};
  const array<int> out(6);
  scatter_add(here(), out.as(3, 2), rows.all(), row.all());
  CHECK(out.read() == std::vector{2, 4, 0, 0, 1, 2});

  const array<int> picks{0, 0, 1, 1, 1, 0};
  const array<int> values{1, 2, 3, 4, 5, 6};
  const array<int> square(4);
  scatter_add(here(), square.as(2, 2), picks.as(2, 3), values.as(2, 3), {.axis = 1});
  CHECK(square.read() == std::vector{3, 3, 6, 9});
}

TEST_CASE("a batch of channels is summed along its last axis") {
  constexpr index_t batch = 2, channels = 37, count = 700, bins = 600;
  std::vector<int> keys = draw_keys<int>(keys::skewed, batch * count, bins);
  std::vector<half> terms;
  std::vector<float> expected(batch * channels * bins);
  for (index_t i = 0; i < batch * channels * count; ++i) {
    terms.emplace_back(static_cast<float>(i % 1001));
    const int key = keys.data()[i / (channels * count) * count + i % count];
    device_span(expected.data(), batch * channels, bins)(i / count, key) +=
        static_cast<float>(i % 1001);
  }
  const array<int> picks(keys);
  const array<half> values(terms);
  for (const int way : ways()) {
    const array<float> out(batch * channels * bins);
    scatter_by(way, out.as(batch, channels, bins), picks.as(batch, 1, count),
               values.as(batch, channels, count), op::add, {.axis = -1});
    CHECK((out.read() == expected));
  }
}

TEST_CASE("an error names the shapes, the axis or the index, and nothing is written") {
  const array<int> picks{0, 1, 3, 0, 1, 2};
  const array<int> values{1, 2, 3, 4, 5, 6};
  const array<int> out{9, 9, 9, 9, 9, 9};
  const array<std::int64_t> where{8, 8, 8, 8, 8, 8};
  const auto find = [&](auto indices, auto found, index_t axis) {
    scatter_arg_min(here(), out.as(2, 3), found, indices, values.as(2, 3),
                    scatter_options{.axis = axis});
  };
  CHECK_THROWS_WITH_AS(find(picks.as(2, 3), where.as(2, 3), -1),
                       "atomspan: index 3 is out of bounds for axis 1 with size 3", index_error);
  CHECK_THROWS_WITH_AS(find(picks.as(2, 3), where.as(2, 3), 2),
                       "atomspan: axis 2 is out of bounds for a span of rank 2", index_error);
  CHECK_THROWS_WITH_AS(find(picks.as(3, 2), where.as(2, 3), 0),
                       "atomspan: scatter cannot broadcast its indices to (3, 3): the output has "
                       "shape (2, 3), the indices (3, 2) and the values (2, 3), along axis 0",
                       shape_error);
  CHECK_THROWS_WITH_AS(find(picks.as(2, 3), where.as(3, 2), 1),
                       "atomspan: scatter's positions have shape (3, 2), but its output has (2, 3)",
                       shape_error);
  CHECK_THROWS_WITH_AS(find(picks.as(2, 3), strided_span(where.data(), {2, 3}, {0, 1}), 1),
                       doctest::Contains("positions overlaps itself"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(
      scatter_arg_min(here(), device_span(reinterpret_cast<int*>(where.data()), 2, 3),
                      where.as(2, 3), picks.as(2, 3), values.as(2, 3), {.axis = 1}),
      doctest::Contains("positions overlaps its output"), std::invalid_argument);
  CHECK(out.read() == std::vector(6, 9));
  CHECK(where.read() == positions(6, 8));
}

TEST_CASE("a few updates of a large output are claimed in a hash table") {
  constexpr index_t bins = 3'000'000;
  std::vector<int> keys = draw_keys<int>(keys::skewed, 5000, bins);
  std::vector<int> numbers(keys.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  std::vector<int> expected(bins);
  for (const int number : numbers)
    device_span(expected.data(), bins)[keys.data()[number - 1]] = number;
  const array<int> picks(keys);
  const array<int> values(numbers);
  const array<int> out(bins);
  scatter_reduce(here(), out.all(), picks.all(), values.all(), op::assign);
  CHECK((out.read() == expected));

#if GPU_BUILD
  // In turns of 700 updates, as a scatter of more than 2^30 goes in turns of 2^30.
  const array<int> again(bins);
  const auto job =
      detail::arguments_of<detail::assign_op>(again.all(), picks.all(), values.all()).job();
  CHECK(detail::plan_claims(job.sizes()).is_hashed);
  const detail::claim_plan plan = detail::plan_claims(job.sizes(), 700);
  const support::buffer<std::byte> scratch(plan.bytes);
  const detail::gpu_call call{
      {reinterpret_cast<detail::call_notes*>(scratch.data()), nullptr, true}, nullptr, {}};
  detail::enqueue_claims(job, call, plan, true);
  CHECK((again.read() == expected));

  support::zero_bytes(again.data(), again.bytes());
  support::copy_bytes(picks.data() + 4999, &(keys[0] = bins), sizeof(int));
  detail::enqueue_claims(job, call, plan, true);
  CHECK(std::ranges::count(again.read(), 0) == bins);
#endif
}

#if GPU_BUILD
TEST_CASE("a log gets a bad index once, and a graph can hold the positions' kernels") {
  const array<int> picks{0, 7, 0};
  const array<int> values{3, 2, 1, 4, 5, 6};
  const array<int> out{9, 9, 9, 9};
  const array<std::int64_t> where(4);
  fault_log log;
  GPU(Stream_t) stream{};
  GPU(Graph_t) graph{};
  GPU(GraphExec_t) replay{};
  GPU_CALL(StreamCreate, &stream);
  GPU_CALL(StreamBeginCapture, stream, GPU(StreamCaptureModeGlobal));
  scatter_arg_min(on_gpu{stream, log}, out.as(2, 2), where.as(2, 2), picks.all(), values.as(2, 3),
                  {.axis = 1});
  GPU_CALL(StreamEndCapture, stream, &graph);
  GPU_CALL(GraphInstantiateWithFlags, &replay, graph, 0);
  GPU_CALL(GraphLaunch, replay, stream);
  CHECK(log.count() == 1);
  CHECK_THROWS_WITH(log.check(),
                    doctest::Contains("index 7 is out of bounds for axis 1 with size 2"));
  CHECK(out.read() == std::vector{1, 9, 4, 9});
  CHECK(where.read() == positions{2, -1, 0, -1});
  GPU_CALL(GraphExecDestroy, replay);
  GPU_CALL(GraphDestroy, graph);
  GPU_CALL(StreamDestroy, stream);
}

TEST_CASE("a file for the GPU can scatter floats on the host too") {
  const int picks[] = {0, 0, 0};
  const float values[] = {1e8F, 1, -1e8F};
  float out[1] = {};
  scatter_add(on_host, device_span(out), device_span(picks), device_span(values));
  CHECK(out[0] == 1);
}
#endif
