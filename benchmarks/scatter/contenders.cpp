// The C++ side of the scatter benchmarks. Python loads it, so that PyTorch, where there is one,
// runs in the same process on the same buffers.
#include <cstdio>
#include <memory>

#if !defined(__HIP__)
#include <cub/device/device_histogram.cuh>
#endif

#include "benchmarks/scatter/problem.hpp"

namespace bench {
namespace {

const any_problem* current = nullptr;

/// The floor: the fastest way found to read the inputs and do nothing with them.
__global__ void read_kernel(device_span<const uint4, 1, bounds::unchecked> words, unsigned* sink) {
  unsigned mixed = 0;
  const index_t step = index_t{gridDim.x} * block;
#pragma unroll 4
  for (index_t i = index_t{blockIdx.x} * block + threadIdx.x; i < words.size(); i += step) {
    const uint4 word = words[i];
    mixed ^= word.x ^ word.y ^ word.z ^ word.w;
  }
  if (mixed == 0x5eed5eed) *sink = mixed;
}

contender checked(std::function<void()> run, bool exactly) {
  return {std::move(run), [] { current->reset(); },
          [exactly] {
            if (!current->is_right(exactly))
              throw std::runtime_error(exactly ? "wrong result" : "a peer's result is wrong");
          }};
}

reply race(const request& asked) {
  static fault_log log;
  static const auto blocks =
      static_cast<unsigned>(8 * support::gpu_properties().multiProcessorCount);
  reply got = current->buffers();
  current->scatter(on_gpu{nullptr, log});  // loading its kernels may take longer than a slow run
  std::vector<contender> contenders;
  std::vector<double*> results;
  const auto enter = [&](double& result, contender entrant) {
    results.push_back(&result);
    contenders.push_back(std::move(entrant));
  };
  enter(got.asynchronous, checked([&] { current->scatter(on_gpu{nullptr, log}); }, true));
  const bool counts = asked.values == spread::one;
  if (asked.has_plain != 0) enter(got.plain, checked([] { current->run_plain(); }, false));
  const buffer<unsigned> sink(1);
  if (asked.is_brief == 0) {
    enter(got.checking, checked([] { current->scatter(on_gpu{}); }, true));
    const device_span<const uint4, 1, bounds::unchecked> words(
        reinterpret_cast<const uint4*>(got.keys), current->inputs().size() / 16);
    enter(got.reading, {[&, words] { read_kernel<<<blocks, block>>>(words, sink.data()); }});
  }
#if !defined(__HIP__)
  std::unique_ptr<buffer<char>> space;
  std::size_t bytes = 0;
  const auto histogram = [&](void* temporary) {
    const auto bins = static_cast<int>(asked.bins);
    support::check(
        cub::DeviceHistogram::HistogramEven(temporary, bytes, static_cast<const int*>(got.keys),
                                            static_cast<int*>(got.out), bins + 1, 0, bins,
                                            static_cast<int>(asked.count)),
        "HistogramEven");
  };
  // Its blocks each keep all the bins, which beyond this would not fit.
  if (counts && asked.bins <= 1 << 20) {
    histogram(nullptr);
    space = std::make_unique<buffer<char>>(static_cast<index_t>(bytes));
    enter(got.cub, checked([&] { histogram(space->data()); }, false));
  }
#endif
  const std::vector<timing> times =
      asked.is_brief != 0 ? timings(contenders, 9, 1) : timings(contenders);
  for (std::size_t i = 0; i < times.size(); ++i) *results[i] = times[i].median;
  got.slowest = times[0].slow;
  return got;
}

}  // namespace
}  // namespace bench

/// Calls `with_buffers` while the reply's pointers are valid, and it may call the next two. Returns
/// false after printing an error.
extern "C" bool measure(const bench::request* asked,
                        void (*with_buffers)(const bench::reply*)) try {
  std::unique_ptr<bench::any_problem> posed(bench::pose_exact_sum(*asked));
  if (!posed) posed.reset(bench::pose_other(*asked));
  bench::current = posed.get();
  const bench::reply got = bench::race(*asked);
  with_buffers(&got);
  return true;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return false;
}

extern "C" void reset_output() { bench::current->reset(); }
extern "C" bool output_is_right() { return bench::current->is_right(false); }

extern "C" const char* gpu_name() try {
  static const auto properties = support::gpu_properties();
  return properties.name;
} catch (const std::exception&) {
  return nullptr;
}
