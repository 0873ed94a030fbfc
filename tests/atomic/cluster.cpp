// Another block's shared memory, which is neither global nor this block's own.
#include <doctest/doctest.h>

#include <atomspan/half.hpp>

#include "support/buffer.hpp"

using namespace atomspan;

namespace {

struct cells {
  long sum;
  float tiny;
  float greatest;
  float2 pair;
  half narrow;
  std::uint8_t byte;
};

__global__ void update_neighbour([[maybe_unused]] cells* out) {
#if __CUDA_ARCH__ >= 900
  __shared__ cells own;
  if (threadIdx.x == 0) own = {0, 0, -1, {0, 0}, half(0.0F), 0};
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  cells& first = *static_cast<cells*>(__cluster_map_shared_rank(&own, 0));
  constexpr auto cluster = thread_scope::cluster;
  make_relaxed_ref<cluster>(first.sum) -= 3;
  make_relaxed_ref<cluster>(first.tiny) += 0x1p-149F;
  make_relaxed_ref<cluster>(first.greatest)
      .store_max(static_cast<float>(blockIdx.x * 100 + threadIdx.x));
  make_relaxed_ref<cluster>(first.pair) += float2{1, 2};
  make_relaxed_ref<cluster>(first.narrow) += half(1.0F);
  make_ref<cluster>(first.byte) += 1;
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = own;
#endif
}

}  // namespace

// Clusters came with sm_90, as 16-byte atomics did.
TEST_CASE("a cluster's blocks update each other's shared memory" *
          doctest::test_suite("16 bytes")) {
  const support::buffer<cells> out(1);
  cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension, {}, {}};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{2, 100, 0, nullptr, &pairs, 1};
  GPU_CALL(LaunchKernelEx, &config, update_neighbour, out.data());
  support::finish_kernels();
  const cells got = out.read()[0];
  CHECK(got.sum == -600);
  CHECK(got.tiny == 200 * 0x1p-149F);
  CHECK(got.greatest == 199);
  CHECK(got.pair.y == 400);
  CHECK(static_cast<float>(got.narrow) == 200);
  CHECK(got.byte == 200);
}
