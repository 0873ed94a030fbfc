// Times one operation for each contender in each workload, and checks every result.
#pragma once

#include <cstring>
#include <future>
#include <initializer_list>
#include <stdexcept>

#include <atomspan/atomspan.hpp>

#if defined(__CUDACC__) && !defined(__HIP__)
#include <cuda/atomic>
#endif

#include "benchmarks/atomics/report.hpp"
#include "benchmarks/random.hpp"
#include "benchmarks/timing.hpp"
#include "support/buffer.hpp"

namespace bench {

using atomspan::memory_order;
using atomspan::thread_scope;

/// An operation has
/// - `operand(bits, index)`, from random bits; results must not depend on the order of updates;
/// - `serial(stored, operand)`, the reference;
/// - `on_ref(ref, operand, order)`, for both libraries, or else `ours(view, index, operand)`;
/// - `intrinsic(pointer, operand)`, if there is one.
/// What these return is consumed, so that the update must fetch it.
template <class T>
struct operation {
  using type = T;
  static constexpr memory_order order = memory_order::relaxed;
  static constexpr thread_scope scope = thread_scope::device;
  static constexpr bool has_libcu = true;
  static constexpr bool through_view = true;
  static T initial() { return T{}; }
};

enum class side { ours, intrinsic, libcu };

inline constexpr unsigned block_size = 256;

template <class Op>
concept has_intrinsic = requires { &Op::intrinsic; };

#if defined(__CUDACC__) && !defined(__HIP__)
inline constexpr bool libcu_present = true;

template <class Op, thread_scope Scope, class T>
__device__ auto through_libcu(T& cell, T value) {
  constexpr auto scope = Scope == thread_scope::block    ? cuda::thread_scope_block
                         : Scope == thread_scope::device ? cuda::thread_scope_device
                                                         : cuda::thread_scope_system;
  constexpr cuda::memory_order orders[] = {cuda::memory_order_relaxed, cuda::memory_order_acquire,
                                           cuda::memory_order_release, cuda::memory_order_acq_rel,
                                           cuda::memory_order_seq_cst};
  constexpr auto order = orders[static_cast<int>(Op::order)];
  return Op::on_ref(cuda::atomic_ref<T, scope>(cell), value, order);
}
#else
inline constexpr bool libcu_present = false;

template <class Op, thread_scope Scope, class T>
__device__ void through_libcu(T& cell, T value);
#endif

template <class Op, side Side, thread_scope Scope, class T>
__device__ auto apply(atomspan::device_span<T> bins, int index, T value) {
  if constexpr (Side == side::intrinsic) {
    return Op::intrinsic(bins.data() + index, value);
  } else if constexpr (Side == side::libcu) {
    return through_libcu<Op, Scope>(bins.data()[index], value);
  } else if constexpr (requires { Op::own_spelling; }) {
    return Op::ours(atomspan::relaxed_view<Scope>(bins), index, value);
  } else if constexpr (!Op::through_view) {
    return Op::on_ref(atomspan::make_ref<Scope>(bins.data()[index]), value, Op::order);
  } else {
    return Op::on_ref(atomspan::relaxed_view<Scope>(bins)[index], value, Op::order);
  }
}

template <class Op, side Side, thread_scope Scope, class T>
__device__ void apply_all(atomspan::device_span<T> bins, const int* indices, const T* values,
                          unsigned* sink) {
  unsigned fetched = 0;
  for (unsigned i = blockIdx.x * block_size + threadIdx.x; i < updates;
       i += gridDim.x * block_size) {
    if constexpr (std::is_void_v<decltype(apply<Op, Side, Scope>(bins, 0, values[i]))>) {
      apply<Op, Side, Scope>(bins, indices[i], values[i]);
    } else {
      fetched += static_cast<unsigned>(apply<Op, Side, Scope>(bins, indices[i], values[i]));
    }
  }
  if (fetched == 0x5eed5eed) *sink = fetched;
}

template <class Op, side Side, class T>
__global__ void update_global(atomspan::device_span<T> bins, const int* indices, const T* values,
                              unsigned* sink) {
  apply_all<Op, Side, Op::scope>(bins, indices, values, sink);
}

/// Each block has its own bins, and `out` holds them all.
template <class Op, side Side, class T>
__global__ void update_shared(atomspan::device_span<T> out, const int* indices, const T* values,
                              unsigned* sink) {
  __shared__ __attribute__((aligned(16))) unsigned char storage[block_size * sizeof(T)];
  T* const bins = reinterpret_cast<T*>(storage);
  T& mine = out.data()[blockIdx.x * block_size + threadIdx.x];
  bins[threadIdx.x] = mine;
  __syncthreads();
  apply_all<Op, Side, thread_scope::block>(atomspan::device_span(bins, block_size), indices, values,
                                           sink);
  __syncthreads();
  mine = bins[threadIdx.x];
}

inline unsigned block_count() {
  static const auto count =
      static_cast<unsigned>(8 * support::gpu_properties().multiProcessorCount);
  return count;
}

template <class T>
struct problem {
  std::vector<T> values;
  std::vector<T> start;
  std::vector<T> expected;
};

template <class Op>
problem<typename Op::type> solve_serially(workload load) {
  using T = typename Op::type;
  const unsigned copies = load >= shared_bins ? block_count() : 1;
  const std::vector<int>& indices = indices_of(load);
  const std::vector<T> start(static_cast<std::size_t>(bins_of(load)) * copies, Op::initial());
  problem<T> solved{std::vector<T>(updates), start, start};
  for (unsigned i = 0; i < updates; ++i) {
    solved.values[i] = Op::operand(random_bits(i, 2), indices[i]);
    T& bin =
        solved.expected[i / block_size % copies * block_size + static_cast<unsigned>(indices[i])];
    bin = Op::serial(bin, solved.values[i]);
  }
  return solved;
}

template <class Op, class T>
times measure(const std::string& name, workload load, const problem<T>& solved) {
  const support::buffer<T> device_values(solved.values);
  const support::buffer<T> initial(solved.start);
  const support::buffer<T> bins(solved.start);
  const support::buffer<unsigned> sink(1);
  times measured;
  std::vector<contender> contenders;
  std::vector<double*> results;
  const auto enter = [&]<side Side>(double& result) {
    const auto kernel =
        load >= shared_bins ? update_shared<Op, Side, T> : update_global<Op, Side, T>;
    contenders.push_back({
        [&, kernel] {
          kernel<<<block_count(), block_size>>>({bins.data(), bins.size()}, device_indices_of(load),
                                                device_values.data(), sink.data());
        },
        [&] { support::copy_bytes(bins.data(), initial.data(), bins.bytes()); },
        [&] {
          if (std::memcmp(bins.read().data(), solved.expected.data(), bins.bytes()) != 0) {
            throw std::runtime_error("wrong result: " + name + ", contender " +
                                     std::to_string(static_cast<int>(Side)));
          }
        },
    });
    results.push_back(&result);
  };
  enter.template operator()<side::ours>(measured.ours);
  if constexpr (has_intrinsic<Op>) enter.template operator()<side::intrinsic>(measured.intrinsic);
  if constexpr (Op::has_libcu && libcu_present)
    enter.template operator()<side::libcu>(measured.libcu);
  const std::vector<double> medians = median_times(contenders);
  for (std::size_t i = 0; i < medians.size(); ++i) *results[i] = medians[i];
  return measured;
}

template <class Op>
void row(const std::string& name, const std::vector<target>& targets,
         std::initializer_list<workload> loads = {many_bins, few_bins, shared_bins,
                                                  shared_skewed}) {
  if (!selected(name)) return;
  std::array<times, workload_count> measured{};
  std::array<std::future<problem<typename Op::type>>, workload_count> solving;
  for (const workload load : loads) solving[load] = std::async(solve_serially<Op>, load);
  for (const workload load : loads) solving[load].wait();  // a busy host would delay the launches
  for (const workload load : loads) measured[load] = measure<Op>(name, load, solving[load].get());
  add_row(name, measured, targets);
}

}  // namespace bench
