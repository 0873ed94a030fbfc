// The C++ side of the scatter benchmark. run.py loads it, so that PyTorch, where there is one, runs
// in the same process on the same buffers.
#include <cstdio>
#include <cstring>
#include <memory>

#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>

#if !defined(__HIP__)
#include <cub/device/device_histogram.cuh>
#endif

#include "benchmarks/scatter/keys.hpp"
#include "benchmarks/timing.hpp"
#include "support/buffer.hpp"
#include "support/launch.hpp"

namespace bench {

using namespace atomspan;
using support::buffer;

/// Mirrored in run.py.
struct request {
  int task;  // add, count, maximum, float rows, half rows
  pattern keys;
  index_t count;
  index_t bins;
  index_t columns;
  const int* given;
  index_t given_count;
};

struct reply {
  double asynchronous;
  double checking;
  double plain;
  double reading;
  double cub;
  const void* keys;
  const void* values;
  const void* expected;
};

enum task { adding, counting, maximising, float_rows, half_rows };

constexpr unsigned block = 256;

template <class T, class Update>
__global__ void plain_kernel(T* out, const int* keys, const T* values, index_t count,
                             Update update) {
  const index_t i = index_t{blockIdx.x} * block + threadIdx.x;
  if (i < count) update(out + keys[i], values + i);
}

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

/// Sums of small integers of both signs are exact in any order; maxima get positive fractions.
template <class T>
ATOMSPAN_HOST_DEVICE T value_at(int task, index_t i) {
  const std::uint64_t bits = random_bits(i, 2);
  if (task == maximising) return T(static_cast<float>(random_fraction(i, 2)));
  const auto size = static_cast<float>(task == adding ? 1 + bits / 2 % 4 : 1);
  return T(task == counting || bits % 2 == 0 ? size : -size);
}

template <class T>
struct problem {
  explicit problem(const request& asked)
      : asked_(asked),
        // One allocation, so that the floor is one kernel too.
        inputs_(asked.count *
                (4 + (asked.task == counting ? 0 : asked.columns * index_t{sizeof(T)}))),
        out_(asked.bins * asked.columns),
        expected_(out_.size()) {}

  int* keys() const { return reinterpret_cast<int*>(inputs_.data()); }
  T* values() const { return reinterpret_cast<T*>(keys() + asked_.count); }

  /// Draws the inputs, and finds the answer with the vendor's integer atomics.
  void prepare() const {
    const buffer<int> given(std::vector<int>(asked_.given, asked_.given + asked_.given_count));
    const key_source source{asked_.keys, asked_.count, asked_.bins, {given.data(), given.size()}};
    const buffer<int> exact(out_.size());
    const int task = asked_.task;
    const index_t columns = asked_.columns;
    int* const key = keys();
    int* const total = exact.data();
    T* const value = values();
    T* const answer = expected_.data();
    support::launch(asked_.count, BODY(index_t i) { key[i] = source(i); });
    support::launch(asked_.count * columns, [=] __device__(index_t i) {
      const T drawn = value_at<T>(task, i);
      if (task != counting) value[i] = drawn;
      int* const bin = total + key[i / columns] * columns + i % columns;
      if (task == maximising) {
        atomicMax(bin, __float_as_int(static_cast<float>(drawn)));
      } else {
        atomicAdd(bin, static_cast<int>(static_cast<float>(drawn)));
      }
    });
    support::launch(out_.size(), [=] __device__(index_t i) {
      answer[i] = T(task == maximising ? __int_as_float(total[i]) : static_cast<float>(total[i]));
    });
  }

  contender checked(std::function<void()> run) const {
    return {std::move(run), [this] { support::zero_bytes(out_.data(), out_.bytes()); },
            [this] {
              if (std::memcmp(out_.read().data(), expected_.read().data(), out_.bytes()) != 0) {
                throw std::runtime_error("wrong result");
              }
            }};
  }

  void scatter(const on_gpu& where) const {
    const device_span<const int> indices(keys(), asked_.count);
    const device_span out(out_.data(), asked_.bins, asked_.columns);
    const device_span<const T, 2> in(values(), asked_.count, asked_.columns);
    if constexpr (std::is_same_v<T, unsigned>) {
      scatter_add(where, out.ravel(), indices, 1U);
    } else if (asked_.columns > 1) {
      scatter_add(where, out, indices, in);
    } else if constexpr (std::is_same_v<T, float>) {
      if (asked_.task == adding) scatter_add(where, out.ravel(), indices, in.ravel());
      if (asked_.task == maximising)
        scatter_reduce(where, out.ravel(), indices, in.ravel(), op::maximum);
    }
  }

  void run_plain() const {
    const auto blocks = static_cast<unsigned>((asked_.count + block - 1) / block);
    const auto add = [] __device__(float* bin, const float* value) { atomicAdd(bin, *value); };
    if constexpr (std::is_same_v<T, float>) {
      plain_kernel<<<blocks, block>>>(out_.data(), keys(), values(), asked_.count, add);
    }
  }

  reply measure() const {
    reply got{0, 0, 0, 0, 0, keys(), values(), expected_.data()};
    fault_log log;
    const buffer<unsigned> sink(1);
    const auto blocks = static_cast<unsigned>(8 * support::gpu_properties().multiProcessorCount);
    const device_span<const uint4, 1, bounds::unchecked> words(
        reinterpret_cast<const uint4*>(keys()), inputs_.size() / 16);
    std::vector<contender> contenders = {
        checked([&] { scatter(on_gpu{nullptr, log}); }), checked([&] { scatter(on_gpu{}); }), {[&] {
          read_kernel<<<blocks, block>>>(words, sink.data());
        }}};
    std::vector<double*> results = {&got.asynchronous, &got.checking, &got.reading};
    if (asked_.task == adding) {
      contenders.push_back(checked([&] { run_plain(); }));
      results.push_back(&got.plain);
    }
#if !defined(__HIP__)
    std::unique_ptr<buffer<char>> space;
    std::size_t bytes = 0;
    if constexpr (std::is_same_v<T, unsigned>) {
      const auto histogram = [&](void* temporary) {
        const auto bins = static_cast<int>(asked_.bins);
        support::check(
            cub::DeviceHistogram::HistogramEven(temporary, bytes, keys(), out_.data(), bins + 1, 0,
                                                bins, static_cast<int>(asked_.count)),
            "HistogramEven");
      };
      histogram(nullptr);
      space = std::make_unique<buffer<char>>(static_cast<index_t>(bytes));
      contenders.push_back(checked([&space, histogram] { histogram(space->data()); }));
      results.push_back(&got.cub);
    }
#endif
    const std::vector<double> times = median_times(contenders);
    for (std::size_t i = 0; i < times.size(); ++i) *results[i] = times[i];
    return got;
  }

 private:
  request asked_;
  buffer<char> inputs_;
  buffer<T> out_;
  buffer<T> expected_;
};

template <class T>
void solve(const request& asked, void (*with_buffers)(const reply*)) {
  const problem<T> posed(asked);
  posed.prepare();
  const reply got = posed.measure();
  with_buffers(&got);
}

}  // namespace bench

/// Calls `with_buffers` while the reply's pointers are valid. Returns false after printing an
/// error.
extern "C" bool measure(const bench::request* asked,
                        void (*with_buffers)(const bench::reply*)) try {
  if (asked->task == bench::counting) {
    bench::solve<unsigned>(*asked, with_buffers);
  } else if (asked->task == bench::half_rows) {
    bench::solve<atomspan::half>(*asked, with_buffers);
  } else {
    bench::solve<float>(*asked, with_buffers);
  }
  return true;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return false;
}

extern "C" const char* gpu_name() try {
  static const auto properties = support::gpu_properties();
  return properties.name;
} catch (const std::exception&) {
  return nullptr;
}
