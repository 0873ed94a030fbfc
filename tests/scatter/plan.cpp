// The plan, which needs no GPU.
#include <doctest/doctest.h>

#include <set>

#include <atomspan/scatter/batches.hpp>
#include <atomspan/scatter/gpu_plan.hpp>
#include <atomspan/scatter/host_plan.hpp>

#include "tests/executor/settings.hpp"
#include "tests/scatter/scenarios.hpp"

using namespace atomspan::detail;
using testing::index_t;

namespace {

using sums = reducer<add_op, float>;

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
  const stream_plan plan = plan_stream<Reducer>(sizes, gpu, sizes.bins % 2 == 0);
  const row_bands bands(sizes.columns);
  INFO(sizes.updates, " into ", sizes.bins, " x ", sizes.columns);
  CHECK(static_cast<index_t>(plan.table.bytes<typename Reducer::state>()) <= gpu.shared_bytes);
  CHECK(plan.blocks > 0);
  CHECK((plan.strategy == stream_strategy::rows_singly || plan.blocks % bands.count == 0));
  CHECK(
      (plan.threads % 64 == 0 && plan.threads >= bands.groups && plan.threads <= scatter_threads));
  CHECK((plan.table.slots == 0 || plan.table.is_cache() || plan.table.slots == sizes.bins));
  CHECK((plan.rounds_per_flush() > 0) == plan.table.is_cache());
}

template <class Op, class Number>
gpu_plan plan_of(scatter_sizes sizes, gpu_limits gpu, bool checks = false) {
  return sizes.has_rows ? plan_on_gpu<gpu_choices<Op, Number, true>>(sizes, gpu, checks)
                        : plan_on_gpu<gpu_choices<Op, Number, false>>(sizes, gpu, checks);
}

void check_dealing(scatter_sizes sizes, gpu_limits gpu) {
  const dealing_plan plan = plan_dealing(sizes, gpu);
  CHECK(plan.tile_bytes() <= gpu.shared_bytes);
  if (!plan.deals) return;
  CHECK(plan.bucket_bytes() <= gpu.shared_bytes);
  CHECK(plan.row_bits + plan.map.place_bits <= 32);
  CHECK(index_t{plan.map.buckets()} * plan.map.places() >= sizes.bins);
  CHECK(std::max({plan.map.buckets(), plan.map.places(), plan.tiles}) <= most_places);
}

template <class Op, class Number>
void check_scratch(scatter_sizes sizes, gpu_limits gpu) {
  using Tally = tally_for<Op, Number>;
  INFO(sizes.updates, " into ", sizes.bins, " x ", sizes.columns, " of ", sizeof(Number), " bytes");
  const gpu_plan plan = plan_of<Op, Number>(sizes, gpu, true);
  CHECK(plan.scratch_bytes + scratch_layout::alignment <= sizes.most_scratch(sizeof(Number)));
  CHECK(plan_of<Op, Number>(sizes, gpu).scratch_bytes <= plan.scratch_bytes);
  if (plan.strategy == gpu_strategy::groups) check_dealing(sizes, gpu);
  if (plan.strategy != gpu_strategy::buckets && plan.strategy != gpu_strategy::buckets_if_spread)
    return;
  const bucket_plan buckets = plan_buckets<Tally>(sizes, gpu);
  CHECK(buckets.sorting_bytes <= gpu.shared_bytes);
  CHECK(buckets.map.bucket_bits + buckets.map.place_bits <= 31);
}

}  // namespace

TEST_CASE("the scenarios of the result tests reach every strategy") {
  for (const gpu_limits gpu : gpus) {
    std::set<stream_strategy> reached;
    constexpr bool is_cheap = has_instruction_for<add_op, float>;
    for (const scatter_sizes& sizes : sizes_of_scenarios()) {
      if (sizes.terms() != 0) reached.insert(plan_stream<sums>(sizes, gpu, is_cheap).strategy);
    }
    for (const auto& asked : testing::large_row_scenarios())
      reached.insert(
          plan_stream<sums>({asked.count, asked.bins, asked.columns, true}, gpu, is_cheap)
              .strategy);
    CAPTURE(gpu.multiprocessors);
    CHECK(reached.size() == static_cast<std::size_t>(stream_strategy::count));
  }
  for (const gpu_limits gpu : gpus) {
    std::set<gpu_strategy> exact;
    std::set<gpu_strategy> means;
    std::set<gpu_strategy> unordered;
    for (const scatter_sizes& sizes : sizes_of_scenarios()) {
      exact.insert(plan_of<add_op, float>(sizes, gpu).strategy);
      means.insert(plan_of<mean_op, float>(sizes, gpu).strategy);
      unordered.insert(plan_of<unordered_add_op, brain16>(sizes, gpu).strategy);
    }
    using enum gpu_strategy;
    CHECK(exact == std::set{streaming, sums_in_table, buckets, groups});
    CHECK(means == std::set{streaming, buckets, groups});
    CHECK(unordered == std::set{streaming, through_states, buckets, groups});
  }
  std::set<host_strategy> reached;
  for (const scatter_sizes& sizes : sizes_of_scenarios())
    reached.insert(
        plan_on_host<exact_tally<float>>(sizes, threads_for(sizes, [] { return 3; })).strategy);
  CHECK(reached.size() == static_cast<std::size_t>(host_strategy::count));
}

TEST_CASE("the scenarios of many rows are surveyed, and dealt unless their output is sparse") {
  for (const gpu_limits gpu : gpus) {
    for (const auto& asked : testing::surveyed_scenarios(gpu.multiprocessors)) {
      const scatter_sizes sizes{asked.count, asked.bins, asked.columns, true};
      INFO(sizes.updates, " into ", sizes.bins, " on ", gpu.multiprocessors);
      CHECK(plan_of<add_op, float>(sizes, gpu).strategy == gpu_strategy::groups);
      CHECK(plan_dealing(sizes, gpu).tiles != 0);
      CHECK(plan_dealing(sizes, gpu).deals == (sizes.bins < sizes.updates));
    }
  }
}

TEST_CASE("rows of a loop that always writes get relief from hot bins") {
  using bytes = reducer<add_op, unsigned char>;
  for (const scatter_sizes& sizes :
       {scatter_sizes{1000, 16, 300, true}, {100'000'000, 1 << 17, 3, true}})
    CHECK(plan_stream<bytes>(sizes, h100, false).table.slots > 0);
  for (const scatter_sizes& sizes :
       {scatter_sizes{100'000, 1 << 20, 300, true}, {1000, 16, 16, true}})
    CHECK(plan_of<add_op, unsigned char>(sizes, h100).strategy == gpu_strategy::groups);
}

TEST_CASE("the scenario of one key over many bins has a bucket that gets helpers") {
  const auto scenarios = testing::element_scenarios();
  const auto asked = std::ranges::find_if(scenarios, [](const testing::scenario& each) {
    return each.kind == testing::keys::one && each.bins > 10000;
  });
  REQUIRE(asked != scenarios.end());
  for (const gpu_limits gpu : gpus) {
    const auto plan = plan_buckets<exact_tally<float>>({asked->count, asked->bins, 1, false}, gpu);
    CHECK((plan.helpers != 0 && plan.heavy_terms < asked->count));
  }
}

TEST_CASE("few updates by a loop get a table only where they would queue") {
  using bytes = reducer<add_op, unsigned char>;
  using maxima = reducer<maximum_op, float>;
  using enum stream_strategy;
  CHECK(plan_stream<bytes>({4096, 16, 1, false}, h100, false).strategy == elements_in_copies);
  CHECK(plan_stream<bytes>({4096, 8192, 1, false}, h100, false).strategy == elements_straight);
  CHECK(plan_stream<maxima>({100'000, 8192, 1, false}, h100, false).strategy == elements_straight);
  CHECK(plan_stream<maxima>({100'000, 256, 1, false}, h100, false).table.slots == 256);
  CHECK(plan_stream<bytes>({1000, 256, 3, true}, h100, false).strategy == rows_singly);
  CHECK(plan_stream<maxima>({1000, 16, 64, true}, h100, false).strategy == rows_singly);
  CHECK(plan_stream<maxima>({100'000, 16, 3, true}, h100, false).strategy == rows_in_table);
}

TEST_CASE("host threads share the updates wherever each has room for a copy of the output") {
  using tally = tally_for<unordered_add_op, float>;
  CHECK(plan_on_host<tally>({1 << 26, 1 << 22, 1, false}, 16).strategy ==
        host_strategy::private_copies);
  CHECK(plan_on_host<tally>({1 << 26, 1 << 24, 1, false}, 16).strategy == host_strategy::in_place);
}

TEST_CASE("an unordered sum of floats or doubles takes no scratch") {
  for (const scatter_sizes& sizes :
       {scatter_sizes{1 << 26, 1 << 24, 1, false}, {1 << 20, 50000, 128, true}}) {
    CHECK(plan_of<unordered_add_op, float>(sizes, h100).scratch_bytes == 0);
    CHECK(plan_of<unordered_add_op, double>(sizes, h100).scratch_bytes == 0);
  }
}

TEST_CASE("scratch is at most twice the inputs and 32 MiB, whatever the output's size") {
  std::mt19937_64 random(12);
  const auto up_to = [&](unsigned bits) {
    return 1 + static_cast<index_t>(random() % (std::uint64_t{1} << random() % bits));
  };
  for (int round = 0; round < 20000; ++round) {
    const bool rows = round % 2 == 0;
    const scatter_sizes sizes{up_to(31), up_to(35), rows ? up_to(round % 4 == 0 ? 6 : 14) : 1,
                              rows,      1,         round % 5 == 0};
    const gpu_limits gpu = gpus[round % 3];
    check_scratch<add_op, float>(sizes, gpu);
    check_scratch<add_op, double>(sizes, gpu);
    check_scratch<add_op, brain16>(sizes, gpu);
    check_scratch<mean_op, float>(sizes, gpu);
    check_scratch<mean_op, brain16>(sizes, gpu);
    check_scratch<assign_op, unsigned char>(sizes, gpu);
    check_scratch<multiply_op, binary16>(sizes, gpu);
    check_scratch<maximum_op, unsigned char>(sizes, gpu);
    check_scratch<add_op, long long>(sizes, gpu);
  }
}

TEST_CASE("the benchmark's workloads get the strategies that were measured") {
  const auto strategy = [](index_t updates, index_t bins, index_t columns) {
    return plan_stream<sums>({updates, bins, columns, columns > 1}, h100, true).strategy;
  };
  CHECK(strategy(1000, 1 << 20, 1) == stream_strategy::elements_straight);
  CHECK(strategy(1 << 26, 256, 1) == stream_strategy::elements_in_copies);
  CHECK(strategy(1 << 26, 32768, 1) == stream_strategy::elements_in_table);
  CHECK(strategy(1 << 26, 1 << 20, 1) == stream_strategy::elements_in_cache);
  CHECK(strategy(1 << 20, 50000, 128) == stream_strategy::rows_in_cache);
}

TEST_CASE("a divisor divides") {
  std::mt19937_64 random(14);
  int wrong = 0;
  for (int round = 0; round < 20000; ++round) {
    const auto by = static_cast<index_t>(1 + (random() >> (2 + random() % 62)));
    const auto any = static_cast<index_t>(random() >> (1 + random() % 63));
    for (const index_t number :
         {any, any / by * by, std::max<index_t>(any / by * by - 1, 0), largest_index})
      wrong += divisor(by).quotient_of(number) != number / by ? 1 : 0;
  }
  CHECK(wrong == 0);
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
