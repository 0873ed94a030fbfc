// The plan, which needs no GPU.
#include <set>

#include "tests/executor/settings.hpp"
#include "tests/scatter/reference.hpp"

using namespace atomspan::detail;
using testing::index_t;

namespace {

using sums = reducer<add_op, float>;
using half_sums = reducer<add_op, binary16>;

constexpr gpu_limits h100{132, 227 * 1024};
// Beside it, a small NVIDIA GPU, a large AMD one and the executor.
constexpr gpu_limits gpus[] = {
    h100, {14, 64 * 1024}, {304, 64 * 1024}, {executor::multiprocessors, executor::shared_bytes}};

std::vector<scatter_sizes> sizes_of_scenarios() {
  std::vector<scatter_sizes> all;
  for (const bool rows : {false, true}) {
    for (const auto& asked : rows ? testing::row_scenarios() : testing::element_scenarios()) {
      if (asked.count > 0) all.push_back({asked.count, asked.bins, asked.columns, rows});
    }
  }
  return all;
}

template <class Reducer>
void check_fits(scatter_sizes sizes, gpu_limits gpu) {
  const gpu_plan plan = plan_on_gpu<Reducer>(sizes, gpu);
  const row_bands bands(sizes.columns);
  INFO(sizes.updates, " into ", sizes.bins, " x ", sizes.columns);
  CHECK(static_cast<index_t>(plan.table.bytes<typename Reducer::state>()) <= gpu.shared_bytes);
  CHECK((plan.blocks > 0 && plan.blocks % bands.count == 0));
  CHECK(
      (plan.threads % 64 == 0 && plan.threads >= bands.groups && plan.threads <= scatter_threads));
  CHECK((plan.table.slots == 0 || plan.table.is_cache() || plan.table.slots == sizes.bins));
  CHECK((plan.rounds_per_flush() > 0) == plan.table.is_cache());
}

}  // namespace

TEST_CASE("the scenarios of the result tests reach every strategy") {
  for (const gpu_limits gpu : gpus) {
    std::set<gpu_strategy> reached;
    for (const scatter_sizes sizes : sizes_of_scenarios())
      reached.insert(plan_on_gpu<sums>(sizes, gpu).strategy);
    CAPTURE(gpu.multiprocessors);
    CHECK(reached.size() == static_cast<std::size_t>(gpu_strategy::count));
  }
  std::set<host_strategy> reached;
  for (const scatter_sizes sizes : sizes_of_scenarios()) {
    reached.insert(plan_on_host<sums>(sizes, [] { return 2; }).strategy);
    reached.insert(plan_on_host<half_sums>(sizes, [] { return 2; }).strategy);
  }
  CHECK(reached.size() == static_cast<std::size_t>(host_strategy::count));
}

TEST_CASE("the benchmark's workloads get the strategies that were measured") {
  const auto strategy = [](index_t updates, index_t bins, index_t columns) {
    return plan_on_gpu<sums>({updates, bins, columns, columns > 1}, h100).strategy;
  };
  CHECK(strategy(1000, 1 << 20, 1) == gpu_strategy::elements_straight);
  CHECK(strategy(1 << 26, 256, 1) == gpu_strategy::elements_in_copies);
  CHECK(strategy(1 << 26, 32768, 1) == gpu_strategy::elements_in_table);
  CHECK(strategy(1 << 26, 1 << 20, 1) == gpu_strategy::elements_in_cache);
  CHECK(strategy(1 << 20, 50000, 128) == gpu_strategy::rows_in_cache);
}

TEST_CASE("any plan fits its GPU") {
  std::mt19937_64 random(11);
  const auto up_to = [&](unsigned bits) {
    const auto mask = (std::uint64_t{1} << random() % bits) - 1;
    return 1 + static_cast<index_t>(random() & mask);
  };
  for (int round = 0; round < 2000; ++round) {
    const bool rows = round % 2 == 0;
    const scatter_sizes sizes{up_to(36), up_to(36), rows ? up_to(18) : 1, rows};
    check_fits<sums>(sizes, gpus[round % 3]);
    check_fits<reducer<add_op, pack<double, 2>>>(sizes, gpus[round % 3]);
  }
}
