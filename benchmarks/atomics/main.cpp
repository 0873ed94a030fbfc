// Atomic updates beside the raw intrinsics and libcu++. Arguments keep the rows that contain one.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>

#include "benchmarks/atomics/report.hpp"
#include "benchmarks/cases.hpp"
#include "benchmarks/random.hpp"
#include "support/buffer.hpp"

namespace bench {
namespace {

constexpr std::array<const char*, workload_count> workload_names = {
    "2^20 bins", "256 bins", "256 shared", "256 shared, skewed"};

std::vector<std::string> filters;
std::vector<std::string> misses;
int targets_held = 0;

std::vector<int> draw_indices(workload load) {
  std::vector<int> indices;
  for (std::int64_t i = 0; i < updates; ++i) {
    const double fraction = random_fraction(i, 1);
    const double bins = bins_of(load);
    indices.push_back(static_cast<int>(load == shared_skewed ? std::pow(bins + 1, fraction) - 1
                                                             : fraction * bins));
  }
  return indices;
}

double time_of(const times& measured, peer which) {
  if (which == peer::libcu) return measured.libcu;
  if (which == peer::intrinsic || measured.libcu == 0) return measured.intrinsic;
  return measured.intrinsic == 0 ? measured.libcu : std::min(measured.intrinsic, measured.libcu);
}

std::string text_of(double value) {
  char text[32] = "-";
  if (value != 0) std::snprintf(text, sizeof text, value < 1000 ? "%.3g" : "%.0f", value);
  return text;
}

}  // namespace

const std::vector<int>& indices_of(workload load) {
  static const std::array drawn = {draw_indices(many_bins), draw_indices(few_bins),
                                   draw_indices(shared_bins), draw_indices(shared_skewed)};
  return drawn[load];
}

const int* device_indices_of(workload load) {
  using support::buffer;
  static const std::array copies = {buffer(indices_of(many_bins)), buffer(indices_of(few_bins)),
                                    buffer(indices_of(shared_bins)),
                                    buffer(indices_of(shared_skewed))};
  return copies[load].data();
}

bool selected(const std::string& name) {
  const auto in_name = [&](const std::string& part) { return name.find(part) != name.npos; };
  return filters.empty() || std::any_of(filters.begin(), filters.end(), in_name);
}

void start_table(const char* title) {
  std::printf("\n### %s\n\n| Update |", title);
  for (const char* name : workload_names) std::printf(" %s |", name);
  std::puts("\n|---|---|---|---|---|");
}

void add_row(const std::string& name, const std::array<times, workload_count>& measured,
             const std::vector<target>& targets) {
  std::string row = "| " + name + " |";
  for (std::size_t load = 0; load < workload_count; ++load) {
    const times& cell = measured[load];
    if (cell.ours != 0) {
      row +=
          " " + text_of(cell.ours) + " / " + text_of(cell.intrinsic) + " / " + text_of(cell.libcu);
    }
    row += " |";
    record_case(name + "; " + workload_names[load], cell.ours, "the intrinsic", cell.intrinsic);
    record_case(name + "; " + workload_names[load], cell.ours, "libcu++", cell.libcu);
    for (const target& goal : targets) {
      const double theirs = time_of(cell, goal.beside);
      if (theirs == 0 || goal.speedup[load] == 0) continue;
      if (theirs / cell.ours >= goal.speedup[load]) {
        ++targets_held;
      } else {
        misses.push_back(name + ", " + workload_names[load] + ": speed-up " +
                         text_of(theirs / cell.ours) + ", target " + text_of(goal.speedup[load]));
      }
    }
  }
  std::puts(row.c_str());
  std::fflush(stdout);
}

}  // namespace bench

int main(int argc, char** argv) try {
  bench::filters.assign(argv + 1, argv + argc);
  std::printf("%s. Milliseconds for 2^24 updates: atomspan / intrinsic / libcu++.\n",
              support::gpu_properties().name);
  bench::run_intrinsics();
  bench::run_emulated();
  bench::run_orders();
  std::fprintf(stderr, "\n%d targets held, %zu missed.\n", bench::targets_held,
               bench::misses.size());
  for (const std::string& miss : bench::misses) std::fprintf(stderr, "- %s\n", miss.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
