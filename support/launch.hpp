// Runs one body as a kernel in a GPU build, and on threads in a host build.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <future>
#include <latch>
#include <memory>
#include <type_traits>
#include <vector>

#include <atomspan/core/config.hpp>

#include "support/gpu.hpp"

/// Starts a lambda that may run on either side: `launch(n, BODY(std::int64_t id) { ... })`.
#if ON_EXECUTOR
#define BODY [=]  // only in GPU code does clang take an attribute here
#else
#define BODY [=] ATOMSPAN_HOST_DEVICE
#endif

namespace support {

/// Calls body(id) for each id below `count`, spread over `threads` threads that start together.
inline void run_on_threads(std::int64_t count, std::int64_t threads,
                           const std::function<void(std::int64_t)>& body) {
  std::latch start(threads);
  std::vector<std::future<void>> workers;
  for (std::int64_t first = 0; first < threads; ++first) {
    workers.push_back(std::async(std::launch::async, [&, first] {
      start.arrive_and_wait();
      for (std::int64_t id = first; id < count; id += threads) body(id);
    }));
  }
  for (auto& worker : workers) worker.get();
}

#if GPU_BUILD
struct grid {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
};

/// kernel<<<...>>>(arguments...), in a form that the executor's compiler can read too.
template <class... Parameters>
void start_kernel(void (*kernel)(Parameters...), grid shape,
                  std::type_identity_t<Parameters>... arguments) {
  void* pointers[] = {std::addressof(arguments)..., nullptr};
  GPU_CALL(LaunchKernel, reinterpret_cast<const void*>(kernel), shape.blocks, shape.threads,
           pointers, shape.shared_bytes, nullptr);
}

/// The same, and waits.
template <class... Parameters>
void run_kernel(void (*kernel)(Parameters...), grid shape,
                std::type_identity_t<Parameters>... arguments) {
  support::start_kernel(kernel, shape, arguments...);
  finish_kernels();
}

template <class Body>
__global__ void each_id(std::int64_t count, Body body) {
  const std::int64_t id = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (id < count) body(id);
}
#endif

/// Calls body(id) for each id below `count`, in parallel, and waits.
template <class Body>
void launch(std::int64_t count, const Body& body) {
  if (count == 0) return;
#if GPU_BUILD
  constexpr unsigned block = 256;
  const grid shape{static_cast<unsigned>((count + block - 1) / block), block};
  support::run_kernel(each_id<Body>, shape, count, body);
#else
  run_on_threads(count, std::min<std::int64_t>(count, 4), body);
#endif
}

}  // namespace support
