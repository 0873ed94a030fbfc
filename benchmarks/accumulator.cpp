// block_accumulator with and without its flush, beside an atomic view alone.
#include <cstdio>
#include <exception>

#include <atomspan/block_accumulator.hpp>

#include "benchmarks/counting.hpp"

using namespace atomspan;

namespace {

constexpr int updates = (1 << 24) - 31;  // the last warp has one lane
constexpr int block_size = 256;

enum class way { view, flushed, unflushed };

template <way Way>
__global__ void count(device_span<float> out, const int* keys) {
  const auto first = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  const auto step = static_cast<int>(gridDim.x * block_size);
  if constexpr (Way == way::view) {
    for (int i = first; i < updates; i += step)
      relaxed_view<thread_scope::device>(out)[keys[i]] += 1;
  } else {
    __shared__ float storage[8192];
    const block_accumulator sums(storage, out, op::add);
    for (int i = first; i < updates; i += step) sums[keys[i]] += 1;
    if (Way == way::flushed) sums.flush();
  }
}

void run_row(int bins, int each) {
  const bench::counting<float> keys(updates, bins);
  const auto blocks = static_cast<unsigned>(updates / (block_size * each) + 1);
  std::vector<bench::contender> contenders;
  for (const auto kernel : {count<way::view>, count<way::flushed>, count<way::unflushed>}) {
    contenders.push_back(keys.by(
        [=](float* out, const int* in) { kernel<<<blocks, block_size>>>({out, bins}, in); }));
  }
  std::printf("| %d | %d |", bins, each);
  for (const double time : bench::median_times(contenders)) std::printf(" %.3g |", time);
  std::puts("");
}

}  // namespace

int main() try {
  std::printf("%s. Milliseconds for 2^24 updates.\n\n", support::gpu_properties().name);
  std::puts(
      "| Bins | Updates a thread | view alone | flushed | never flushed |\n|---|---|---|---|---|");
  for (const int bins : {256, 8192, 1 << 20}) {
    for (const int each : {128, 1}) run_row(bins, each);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
