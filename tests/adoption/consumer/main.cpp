// A user's program, for the CPU or a GPU. It needs each thing that the dependency must bring.
#include <cstdio>

#include <atomspan/atomspan.hpp>
#include <atomspan/fault_log.hpp>
#include <atomspan/memory.hpp>
#include <atomspan/scatter.hpp>

using namespace atomspan;

#if defined(__CUDACC__) || defined(__HIP__)
template <class View>
__global__ void bump(View counters) {
  counters[-1] += 1;
}

/// False without a GPU. The runtime's refusal must name the call.
bool run_kernel(fault_log& log) {
  int* cell = nullptr;
  try {
    inspect_memory(&cell);
  } catch (const gpu_error& error) {
    std::puts(error.what());
    return false;
  }
#if defined(__HIP__)
  static_cast<void>(hipMalloc(&cell, sizeof(int)));
#else
  cudaMalloc(&cell, sizeof(int));
#endif
  bump<<<1, 32>>>(log.watch(relaxed_view(device_span(cell, 0))));
  return true;
}
#else
static bool run_kernel(fault_log& /*log*/) { return false; }
#endif

int main() {
  __int128_t wide = ~0ULL;
  make_ref(wide) += 1;

  int bins[3] = {};
  const int indices[] = {-1, 2};
  scatter_add(on_host, device_span(bins), device_span(indices), 5);

  fault_log log;
  log.watch(device_span(bins))[3] = 1;
  const unsigned faults = run_kernel(log) ? 33 : 1;
  const bool right = wide >> 64 == 1 && bins[2] == 10 && log.count() == faults;
  log.clear();
  std::printf("%s with atomspan %d.%d.%d\n", right ? "right" : "wrong", ATOMSPAN_VERSION_MAJOR,
              ATOMSPAN_VERSION_MINOR, ATOMSPAN_VERSION_PATCH);
}
