// The host writes one part of a word while the GPU updates another, at a scope without the host.
#include <doctest/doctest.h>

#include <atomspan/atomspan.hpp>
#include <atomspan/half.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

using namespace atomspan;

namespace {

constexpr int updates = 2000;

bool shares_managed_memory() {
  int shares = 0;
  return cudaDeviceGetAttribute(&shares, cudaDevAttrConcurrentManagedAccess, 0) == cudaSuccess &&
         shares != 0;
}

/// The GPU then updates it over the bus, unless the update is at system scope.
void keep_on_host(const void* data, std::size_t bytes) {
#if CUDART_VERSION >= 13000
  const cudaMemLocation host{cudaMemLocationTypeHost, 0};
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0};
#else
  const int host = cudaCpuDeviceId;
  const int gpu = 0;
#endif
  GPU_CALL(MemAdvise, data, bytes, cudaMemAdviseSetPreferredLocation, host);
  GPU_CALL(MemAdvise, data, bytes, cudaMemAdviseSetAccessedBy, gpu);
}

template <class T>
__global__ void add_to_first(device_span<T> cells) {
  for (int i = 0; i < updates; ++i) relaxed_view<thread_scope::device>(cells)[0] += T(1);
}

}  // namespace

TEST_CASE_TEMPLATE("a narrow update keeps what the host writes beside it" *
                       doctest::skip(!shares_managed_memory()),
                   T, std::uint8_t, half) {
  const support::buffer<T> memory(4, support::memory::managed);
  support::finish_kernels();
  keep_on_host(memory.data(), memory.bytes());
  volatile std::uint8_t& neighbour = reinterpret_cast<std::uint8_t*>(memory.data())[2];
  support::start_kernel(add_to_first<T>, {1, 1}, device_span(memory.data(), 4));
  int lost = 0;
  int writes = 0;
  for (std::uint8_t written = 0; cudaStreamQuery(nullptr) == cudaErrorNotReady; ++writes) {
    lost += neighbour != written ? 1 : 0;
    neighbour = ++written;
  }
  support::finish_kernels();
  WARN_MESSAGE(writes > 1, "the kernel ended before the host could write beside it");
  CHECK(lost == 0);
  CHECK(static_cast<float>(memory.read()[0]) == (sizeof(T) == 1 ? updates % 256 : updates));
}
