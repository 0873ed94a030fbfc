// What a view costs in a kernel built with -G, beside the raw pointer and atomicAdd.
#include <cstdio>
#include <exception>

#include <atomspan/atomspan.hpp>

#include "benchmarks/counting.hpp"

using namespace atomspan;

namespace {

constexpr int updates = 1 << 24;
constexpr int bins = 1 << 20;
constexpr int block_size = 256;

template <class T, bool Raw>
__global__ void count(T* raw, device_span<T> out, const int* keys) {
  const int key = keys[blockIdx.x * block_size + threadIdx.x];
  if constexpr (Raw) {
    atomicAdd(raw + key, T{1});
  } else {
    relaxed_view<thread_scope::device>(out)[key] += T{1};
  }
}

template <class T>
void run_row(const char* name) {
  const bench::counting<T> keys(updates, bins);
  std::vector<bench::contender> contenders;
  for (const auto kernel : {count<T, false>, count<T, true>}) {
    contenders.push_back(keys.by([kernel](T* out, const int* in) {
      kernel<<<updates / block_size, block_size>>>(out, {out, bins}, in);
    }));
  }
  const std::vector<double> times = bench::median_times(contenders);
  std::printf("| %s | %.3g | %.3g |\n", name, times[0], times[1]);
  bench::record_case(name, times[0], "`atomicAdd`", times[1]);
}

}  // namespace

int main() try {
  std::printf("%s. Milliseconds for 2^24 updates.\n\n", support::gpu_properties().name);
  std::puts("| Update | checked view | `atomicAdd` |\n|---|---|---|");
  run_row<int>("i32 add");
  run_row<float>("f32 add");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
