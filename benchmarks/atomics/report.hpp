// The table of the atomics benchmark, and its targets.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::int64_t updates = 1 << 24;

enum workload { many_bins, few_bins, shared_bins, shared_skewed, workload_count };

inline constexpr int bins_of(workload load) { return load == many_bins ? 1 << 20 : 256; }

/// The index of each update.
const std::vector<int>& indices_of(workload load);
const int* device_indices_of(workload load);

/// Milliseconds; zero where a contender has no such operation.
struct times {
  double ours = 0;
  double intrinsic = 0;
  double libcu = 0;
};

enum class peer { intrinsic, libcu, fastest };

/// The least speed-up over a peer in each workload; zero for none.
struct target {
  peer beside;
  std::array<double, workload_count> speedup;
};

inline constexpr target as_intrinsic{peer::intrinsic, {1 / 1.03, 1 / 1.03, 1 / 1.10, 1 / 1.10}};
inline constexpr target as_fastest{peer::fastest, {1 / 1.05, 1 / 1.05, 1 / 1.10, 1 / 1.10}};

/// Whether the command line asks for this row.
bool selected(const std::string& name);

void start_table(const char* title);
void add_row(const std::string& name, const std::array<times, workload_count>& measured,
             const std::vector<target>& targets);

void run_intrinsics();
void run_emulated();
void run_orders();

}  // namespace bench
