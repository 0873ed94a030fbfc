// Updates of bins at keys of several patterns, and contenders that must agree on the result.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include <atomspan/span.hpp>

#include "benchmarks/random.hpp"
#include "benchmarks/timing.hpp"
#include "support/buffer.hpp"
#include "support/launch.hpp"

namespace bench {

struct key_pattern {
  enum class kind { runs, mixed, skewed, cyclic, sorted };

  __device__ int operator()(int i, int count, int bins) const {
    const auto pick = [bins](std::int64_t position) {
      return static_cast<int>(random_fraction(position, 1) * bins);
    };
    if (how == kind::runs) return pick(i / length);
    if (how == kind::mixed)
      return pick(i / 32 * 32 +
                  static_cast<int>(random_bits(i, 2) % static_cast<unsigned>(length)));
    if (how == kind::cyclic) return i % (length == 0 ? bins : length) % bins;
    if (how == kind::sorted) return static_cast<int>(std::int64_t{i} * bins / count);
    // Log-uniform ranks (Zipf, s = 1), spread out.
    const auto rank = static_cast<std::int64_t>(pow(bins + 1.0, random_fraction(i, 1))) - 1;
    return static_cast<int>(rank * 40503 % bins);
  }

  const char* name;
  kind how;
  int length = 0;
};

namespace keys {
using enum key_pattern::kind;
inline constexpr key_pattern uniform{"uniform", runs, 1};
inline constexpr key_pattern runs_of_8{"runs of 8", runs, 8};
inline constexpr key_pattern four_mixed{"4 mixed in each warp", mixed, 4};
inline constexpr key_pattern one_address{"one address", cyclic, 1};
inline constexpr key_pattern sequential{"sequential", cyclic};
inline constexpr key_pattern power_law{"skewed", skewed};
inline constexpr key_pattern in_order{"sorted", sorted};
}  // namespace keys

inline constexpr int block_threads = 256;

/// Holds the results of the first contender to run, which the others must equal.
template <class T>
class agreed_output {
 public:
  explicit agreed_output(std::int64_t size) : out_(size) {}

  atomspan::device_span<T> span() const { return {out_.data(), out_.size()}; }

  /// `run` starts from zeros.
  contender by(std::function<void()> run) {
    return {std::move(run), [this] { support::zero_bytes(out_.data(), out_.bytes()); },
            [this] { check(); }};
  }

 private:
  void check() {
    const std::vector<T> got = out_.read();
    if (first_.empty()) first_ = got;
    if (std::memcmp(got.data(), first_.data(), out_.bytes()) != 0) {
      throw std::runtime_error("the contenders' results differ");
    }
  }

  support::buffer<T> out_;
  std::vector<T> first_;
};

/// What a kernel is given.
template <class T>
struct update_list {
  atomspan::device_span<T> bins;
  const int* keys;
  const T* values;
  int count;
};

template <class T, class Update>
__global__ void update_each(update_list<T> list, Update update) {
  const auto i = static_cast<int>(blockIdx.x * block_threads + threadIdx.x);
  if (i < list.count) update(list.bins, list.keys[i], list.values[i]);
}

struct plain_add {
  template <class T>
  __device__ void operator()(atomspan::device_span<T> bins, int key, T value) const {
    atomicAdd(bins.data() + key, value);
  }
};

template <class T, class Operand>
struct draw_update {
  __device__ void operator()(std::int64_t i) const {
    keys[i] = pattern(static_cast<int>(i), count, bins);
    values[i] = operand(random_bits(i, 3), static_cast<int>(i));
  }
  key_pattern pattern;
  Operand operand;
  int count;
  int bins;
  int* keys;
  T* values;
};

/// Whole numbers of either sign, so small that floating sums stay exact in any order.
template <class T>
struct small_steps {
  __device__ T operator()(std::uint64_t bits, int /*position*/) const {
    const int step =
        (bits % 2 == 0 ? 1 : -1) * (sizeof(T) < 4 ? 1 : 1 + static_cast<int>(bits >> 56));
    return static_cast<T>(static_cast<std::conditional_t<std::is_integral_v<T>, int, float>>(step));
  }
};

template <class T>
class updates {
 public:
  /// `operand(bits, position)` makes a value of random bits.
  template <class Operand = small_steps<T>>
  updates(int count, int bins, key_pattern pattern, Operand operand = {})
      : keys_(count), values_(count), out_(bins) {
    support::launch(count, draw_update<T, Operand>{pattern, operand, count, bins, keys_.data(),
                                                   values_.data()});
  }

  atomspan::device_span<T> bins() const { return out_.span(); }

  void fill(T value) const {
    const std::vector<T> all(static_cast<std::size_t>(bins().size()), value);
    support::copy_bytes(bins().data(), all.data(), all.size() * sizeof(T));
  }

  /// With a thread for each call of update(bins, key, value).
  template <class Update>
  contender by(Update update) {
    return by_kernel(update_each<T, Update>, (list().count - 1) / block_threads + 1, update);
  }

  template <class... Rest>
  contender by_kernel(void (*kernel)(update_list<T>, Rest...), int blocks, Rest... rest) {
    return out_.by([=, this] {
      support::start_kernel(kernel, {static_cast<unsigned>(blocks), block_threads}, list(),
                            rest...);
    });
  }

 private:
  update_list<T> list() const {
    return {out_.span(), keys_.data(), values_.data(), static_cast<int>(keys_.size())};
  }

  support::buffer<int> keys_;
  support::buffer<T> values_;
  agreed_output<T> out_;
};

/// As 256 or 2^20.
inline std::string size_name(int size) {
  return size < 1 << 14 || (size & (size - 1)) != 0
             ? std::to_string(size)
             : "2^" + std::to_string(__builtin_ctz(static_cast<unsigned>(size)));
}

/// A benchmark's exit status.
inline int run_program(void (*body)()) try {
  std::printf("%s. Milliseconds.\n", support::gpu_properties().name);
  body();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace bench
