// block_accumulator beside an atomic view alone, over keys, outputs and updates for each thread.
#include <atomspan/block_accumulator.hpp>
#include <atomspan/half.hpp>

#include "benchmarks/updates.hpp"

using namespace atomspan;
using namespace bench;

namespace {

enum class way { view, flushed, unflushed };

template <way Way, class T>
__global__ void add(update_list<T> list) {
  const auto first = static_cast<int>(blockIdx.x * block_threads + threadIdx.x);
  const auto step = static_cast<int>(gridDim.x * block_threads);
  if constexpr (Way == way::view) {
    for (int i = first; i < list.count; i += step)
      relaxed_view<thread_scope::device>(list.bins)[list.keys[i]].store_add(list.values[i]);
  } else {
    __shared__ float storage[8192];
    const block_accumulator sums(storage, list.bins, op::add);
    for (int i = first; i < list.count; i += step) sums[list.keys[i]].store_add(list.values[i]);
    if (Way == way::flushed) sums.flush();
  }
}

template <class T, way Way = way::flushed>
void print_row(const char* name, key_pattern pattern, int bins, int count = (1 << 24) - 31) {
  updates<T> work(count, bins, pattern);
  const std::string title = std::string(pattern.name) + name;
  std::printf("| %s | %s |", title.c_str(), size_name(bins).c_str());
  for (const int each : {128, 16, 1}) {
    const int blocks = count / (block_threads * each) + 1;
    const std::vector<double> times = median_times(
        {work.by_kernel(add<Way, T>, blocks), work.by_kernel(add<way::view, T>, blocks)});
    std::printf(" %.3g / %.3g, %.2fx |", times[0], times[1], times[1] / times[0]);
    record_case(title + ", " + size_name(bins) + " bins, " + std::to_string(each) + " a thread",
                times[0], "the view alone", times[1]);
  }
  std::puts("");
}

void print_table() {
  using namespace keys;
  std::puts("\n| Keys | Bins | 128 a thread | 16 a thread | 1 a thread |\n|---|---|---|---|---|");
  for (const int bins : {256, 8192, 1 << 20}) {
    for (const key_pattern pattern : {uniform, power_law, runs_of_8, in_order, sequential}) {
      print_row<float>("", pattern, bins);
    }
  }
  print_row<float>("", uniform, 16);
  print_row<float>("", one_address, 1 << 20);
  print_row<int>(", i32", uniform, 8192);
  print_row<half>(", f16", uniform, 8192);
  print_row<half>(", 100,000 of f16", uniform, 256, 100'000);
  print_row<float, way::unflushed>(", never flushed", uniform, 256);
  print_row<float, way::unflushed>(", never flushed", uniform, 1 << 20);
}

}  // namespace

int main() { return run_program(print_table); }
