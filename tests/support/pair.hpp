// Runs two parties at once, as far apart as a scope allows.
#pragma once

#include "tests/support/places.hpp"

namespace testing {

using atomspan::thread_scope;

#if GPU_BUILD
/// The last thread of the grid is party 1. The first is party 0, unless the host is.
template <class Body>
__global__ void two_parties(Body body) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  const bool last = id + 1 == gridDim.x * blockDim.x;
  if (id == 0 || last) body(last ? 1 : 0);
}
#endif

/// Memory that both parties reach.
inline support::memory memory_for(thread_scope scope) {
  return scope == thread_scope::system ? support::memory::pinned : support::memory::global;
}

/// Calls body(0) and body(1). At system scope party 0 is a host thread.
template <class Body>
void run_pair([[maybe_unused]] thread_scope scope, const Body& body) {
#if GPU_BUILD
  if (scope == thread_scope::system) {
    support::start_kernel(two_parties<Body>, {1, 1}, body);
    body(0);
  } else if (scope <= thread_scope::block) {
    support::start_kernel(two_parties<Body>, {1, scope == thread_scope::warp ? 2U : 128U}, body);
#if !defined(__HIP__)
  } else if (scope == thread_scope::cluster && support::gpu_properties().major >= 9) {
    cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension, {}, {}};
    pairs.val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t config{2, 1, 0, nullptr, &pairs, 1};
    GPU_CALL(LaunchKernelEx, &config, two_parties<Body>, body);
#endif
  } else {
    support::start_kernel(two_parties<Body>, {16, 1}, body);
  }
  support::finish_kernels();
#else
  support::run_on_threads(2, 2, [&](index_t party) { body(static_cast<int>(party)); });
#endif
}

}  // namespace testing
