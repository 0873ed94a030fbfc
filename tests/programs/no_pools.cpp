// Scatter on a GPU without memory pools. In this file the runtime's pool calls fail as they do
// there.
#include <doctest/doctest.h>

#include "support/gpu.hpp"

namespace {

#if defined(__HIP__)
constexpr auto pools_supported = hipDeviceAttributeMemoryPoolsSupported;
#else
constexpr auto pools_supported = cudaDevAttrMemoryPoolsSupported;
#endif

GPU(Error_t) attribute_without_pools(int* value, auto attribute, int device) {
  const auto status = GPU(DeviceGetAttribute)(value, attribute, device);
  if (attribute == pools_supported) *value = 0;
  return status;
}

GPU(Error_t) unsupported(const auto&... /*arguments*/) { return GPU(ErrorNotSupported); }

}  // namespace

#if defined(__HIP__)
#define hipDeviceGetAttribute attribute_without_pools
#define hipMemPoolCreate unsupported
#define hipMallocAsync unsupported
#define hipMallocFromPoolAsync unsupported
#else
#define cudaDeviceGetAttribute attribute_without_pools
#define cudaMemPoolCreate unsupported
#define cudaMallocAsync unsupported
#define cudaMallocFromPoolAsync unsupported
#endif

#include "tests/programs/common.hpp"

using namespace atomspan;

TEST_CASE("scatter needs no memory pools, except for scratch in a graph") {
  const half_sums halves{};
  const own_stream stream;
  fault_log log;
  halves.scatter(on_gpu{stream.handle});
  halves.scatter(on_gpu{stream.handle, log});
  CHECK(halves.first() == 16);

  const support::buffer<int> count(4);
  support::finish_kernels();
  stream.capture_and_replay([&] {
    const on_gpu where{stream.handle, log};
    CHECK_THROWS_WITH_AS(halves.scatter(where), doctest::Contains("no memory pools"), gpu_error);
    scatter_add(where, device_span(count.data(), 4), device_span(halves.zeros.data(), 8), 1);
  });
  CHECK(halves.first() == 16);
  CHECK(count.read()[0] == 16);
}
