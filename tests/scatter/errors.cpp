#include <atomspan/memory.hpp>

#include "tests/scatter/reference.hpp"

using namespace atomspan;
using namespace testing;

namespace {
/// Enough for several blocks or threads, with two bad indices.
std::vector<int> mostly_ones() {
  std::vector<int> indices(200'000, 1);
  indices[150'001] = -5;
  indices[199'999] = 4;
  return indices;
}
}  // namespace

TEST_CASE("a bad index throws, and the output is unchanged") {
  const support::buffer<int> picks(mostly_ones());
  const support::buffer<int> out(8);
  const device_span indices(picks.data(), picks.size());
  CHECK_THROWS_WITH_AS(scatter_add(here(), device_span(out.data(), 4), indices, 1),
                       "atomspan: index -5 is out of bounds for axis 0 with size 4", index_error);
  CHECK_THROWS_AS(scatter_add(here(), device_span(out.data(), 4, 2), indices, 1), index_error);
  CHECK_THROWS_AS(scatter_add(here(), device_span(out.data(), 0), indices, 1), index_error);
  CHECK(out.read() == std::vector<int>(8));
}

TEST_CASE("indices follow the output's policy, and unsigned ones are taken as they are") {
  const support::buffer<std::uint64_t> picks(std::vector<std::uint64_t>{0, 4, ~std::uint64_t{0}});
  const support::buffer<int> out(3);
  const device_span indices(picks.data(), 3);
  scatter_add(here(), device_span<int, 1, bounds::periodic>(out.data(), 3), indices, 1);
  scatter_add(here(), device_span<int, 1, bounds::clamp>(out.data(), 3), indices, 10);
  CHECK(out.read() == std::vector{12, 1, 20});
}

TEST_CASE("an output that drops skips its padding") {
  const support::buffer<int> picks(std::vector{0, 1, 0, 1, 0, -1, -1, -1});
  const support::buffer<int> many(mostly_ones());
  const support::buffer<int> out(4);
  const auto bins = with_bounds<bounds::drop>(device_span(out.data(), 4));
  scatter_add(here(), bins.first(2), device_span(picks.data(), 8), 1);
  CHECK(out.read() == std::vector{3, 2, 0, 0});
  scatter_add(here(), bins, device_span(many.data(), many.size()), 1);
  scatter_add(here(), bins.reshape(2, 2), device_span(picks.data(), 8), 10);
  CHECK(out.read() == std::vector{33, 200'030, 20, 20});
}

TEST_CASE("bad shapes and overlaps are refused before anything is written") {
  const std::vector<int> before = {0, 1, 0, 1, 0, 1, 0, 1};
  const support::buffer<int> memory(before);
  const support::buffer<int> zeros(8);
  const device_span cells(memory.data(), 8);
  const device_span others(zeros.data(), 8);
  const auto first = cells.slice(range{0, 4});
  CHECK_THROWS_WITH_AS(scatter_add(here(), cells, others, others.slice(range{1, none})),
                       "atomspan: scatter cannot broadcast its values to (8): the output has shape "
                       "(8), the indices (8) and the values (7), along axis 0",
                       shape_error);
  CHECK_THROWS_AS(
      scatter_add(here(), cells.reshape(2, 4), others.slice(range{0, 4}), others.reshape(4, 2)),
      shape_error);
  CHECK_THROWS_AS(scatter_add(here(), first, cells.slice(range{3, none}), 1),
                  std::invalid_argument);
  CHECK_THROWS_AS(scatter_add(here(), first, others, cells.slice(range{none, none, -1})),
                  std::invalid_argument);
  CHECK_THROWS_AS(scatter_add(here(), strided_span(memory.data(), {3, 2}, {1, 2}), others, 1),
                  std::invalid_argument);
  CHECK(memory.read() == before);

  // Interleaved spans share no element.
  scatter_add(here(), cells.slice(range{0, none, 2}), cells.slice(range{1, none, 2}), 5);
  const auto matrix = cells.reshape(2, 4);
  scatter_add(here(), matrix.slice(range{}, range{0, 2}), others.slice(range{0, 2}),
              matrix.slice(range{}, range{2, 4}));
  CHECK(memory.read() == std::vector{20, 3, 20, 1, 0, 1, 0, 1});
}

TEST_CASE("no overlap goes unnoticed") {
  std::mt19937 random(5);
  const auto below = [&](unsigned limit) { return static_cast<index_t>(random() % limit); };
  int cells[200] = {};
  const auto draw = [&] {
    return strided_span<int, 2>(cells + 90 + below(20), {1 + below(4), 1 + below(4)},
                                {below(25) - 12, below(9) - 4});
  };
  const auto shared = [](const auto& a, const auto& b) {
    index_t pairs = 0;
    for (const int& x : a)
      pairs += std::count_if(b.begin(), b.end(), [&](const int& y) { return &x == &y; });
    return pairs;
  };
  for (int round = 0; round < 3000; ++round) {
    const auto a = draw();
    const auto b = draw();
    using held = detail::held_array<int, 2>;
    CHECK(held(a).memory().may_overlap_itself() == (shared(a, a) > a.size()));
    CHECK((shared(a, b) == 0 || held(a).memory().may_overlap(held(b).memory())));

    const strided_span<int, 3> c(cells + 100, {1 + below(3), 1 + below(3), 1 + below(3)},
                                 {below(25) - 12, below(9) - 4, below(31) - 15});
    const detail::held_array<int, 3> deep(c);
    CHECK((shared(c, c) == c.size() || deep.memory().may_overlap_itself()));
    CHECK((shared(a, c) == 0 || deep.memory().may_overlap(held(a).memory())));
  }
}

#if GPU_BUILD
TEST_CASE("host memory is refused unless the GPU can reach it") {
  std::vector<int> pageable(4);
  const support::buffer<int> pinned(4, support::memory::pinned);
  const support::buffer<int> out(4);
  const device_span bins(out.data(), 4);
  scatter_add(on_gpu{}, bins, device_span(pinned.data(), 4), 1);
  if (inspect_memory(pageable.data()).widest_scope) {
    scatter_add(on_gpu{}, bins, device_span(pageable.data(), 4), 0);
  } else {
    CHECK_THROWS_WITH_AS(scatter_add(on_gpu{}, bins, device_span(pageable.data(), 4), 1),
                         doctest::Contains("cannot use its indices: ordinary host memory"),
                         std::invalid_argument);
    CHECK_THROWS_AS(scatter_add(on_gpu{}, device_span(pageable.data(), 4), bins, 1),
                    std::invalid_argument);
  }
  CHECK(out.read() == std::vector{4, 0, 0, 0});
}

TEST_CASE("with a log, a scatter can be captured in a graph, and drops bad indices") {
  const support::buffer<int> picks(mostly_ones());
  const support::buffer<int> counts(4);
  const support::buffer<half> rows(4 * 9);
  const device_span indices(picks.data(), picks.size());
  fault_log log;
  GPU(Stream_t) stream{};
  GPU(Graph_t) graph{};
  GPU(GraphExec_t) replay{};
  GPU_CALL(StreamCreate, &stream);
  GPU_CALL(StreamBeginCapture, stream, GPU(StreamCaptureModeGlobal));
  scatter_add(on_gpu{stream, log}, device_span(counts.data(), 4), indices, 1);
  scatter_add(on_gpu{stream, log}, device_span(rows.data(), 4, 9), indices, half(0x1p-10F));
  GPU_CALL(StreamEndCapture, stream, &graph);
  CHECK(counts.read()[1] == 0);
  GPU_CALL(GraphInstantiateWithFlags, &replay, graph, 0);
  GPU_CALL(GraphLaunch, replay, stream);
  GPU_CALL(GraphLaunch, replay, stream);

  CHECK(log.count() == 8);
  CHECK_THROWS_AS(log.check(), index_error);
  CHECK(counts.read() == std::vector{0, 2 * 199'998, 0, 0});
  CHECK(static_cast<float>(rows.read()[17]) == 390.5F);
  GPU_CALL(GraphExecDestroy, replay);
  GPU_CALL(GraphDestroy, graph);
  GPU_CALL(StreamDestroy, stream);
}
#endif
