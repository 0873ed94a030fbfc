// store_add through a checked view, beside atomicAdd, on keys that repeat within a warp.
#include <atomspan/atomspan.hpp>

#include "benchmarks/updates.hpp"

using namespace atomspan;
using namespace bench;

namespace {

constexpr int count = 1 << 24;
constexpr int shared_bins = block_threads;

template <thread_scope Scope>
struct through_view {
  template <class T>
  __device__ void operator()(device_span<T> bins, int key, T value) const {
    relaxed_view<Scope>(bins)[key].store_add(value);
  }
};

/// Each block has its own bins, and adds them up at the end.
template <class T, class Update>
__global__ void update_shared(update_list<T> list, Update update) {
  __shared__ T bins[shared_bins];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * block_threads + threadIdx.x; i < count;
       i += gridDim.x * block_threads) {
    update(device_span<T>(bins), list.keys[i], list.values[i]);
  }
  __syncthreads();
  atomicAdd(list.bins.data() + threadIdx.x, bins[threadIdx.x]);
}

template <class T>
void print_cell(const std::string& name, key_pattern pattern, int bins, bool shared) {
  updates<T> work(count, bins, pattern);
  using in_block = through_view<thread_scope::block>;
  const int blocks = 8 * support::gpu_properties().multiProcessorCount;
  const std::vector<double> times = median_times(
      shared ? std::vector{work.by_kernel(update_shared<T, in_block>, blocks, in_block{}),
                           work.by_kernel(update_shared<T, plain_add>, blocks, plain_add{})}
             : std::vector{work.by(through_view<thread_scope::device>{}), work.by(plain_add{})});
  std::printf(" %.3g / %.3g, %.2fx |", times[0], times[1], times[1] / times[0]);
  record_case(name, times[0], "`atomicAdd`", times[1]);
}

void print_row(key_pattern pattern, int bins, bool shared = false) {
  const std::string place = size_name(bins) + (shared ? " shared" : "");
  const std::string name = pattern.name + (", " + place);
  std::printf("| %s | %s |", pattern.name, place.c_str());
  print_cell<float>("f32, " + name, pattern, bins, shared);
  print_cell<double>("f64, " + name, pattern, bins, shared);
  print_cell<int>("i32, " + name, pattern, bins, shared);
  std::puts("");
}

void print_table() {
  using namespace keys;
  std::puts("\n| Keys | Bins | f32 | f64 | i32 |\n|---|---|---|---|---|");
  for (const key_pattern pattern :
       {uniform, key_pattern{"runs of 2", runs, 2}, runs_of_8, key_pattern{"runs of 13", runs, 13},
        key_pattern{"runs of 1024", runs, 1024}, four_mixed, key_pattern{"3 in turn", cyclic, 3},
        one_address, power_law, sequential}) {
    print_row(pattern, 1 << 20);
  }
  print_row(uniform, 16);
  for (const key_pattern pattern : {uniform, power_law, runs_of_8, one_address, sequential}) {
    print_row(pattern, shared_bins, true);
  }
}

}  // namespace

int main() { return run_program(print_table); }
