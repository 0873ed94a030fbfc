// The library of plugins.py. A host compiler gives it a stand-in GPU, so that CI can run it.
#include "tests/programs/plugin.hpp"

#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"
#include "support/launch.hpp"

using namespace atomspan;

namespace {

#if GPU_BUILD
int* allocate() { return (new support::buffer<int>(4))->data(); }
void reset() { GPU_CALL(DeviceReset); }

void add_one(watched_cells cells, int index) {
  support::launch(1, BODY(index_t) { cells[index] += 1; });
}

void watch_and_add_one(fault_log& log, int* cells, int index) {
  const support::buffer<int> indices(std::vector{index});
  scatter_add(on_gpu{nullptr, log}, device_span(cells, 4), device_span(indices.data(), 1), 1);
  support::finish_kernels();
}
#else
/// As on a real GPU, the addresses from before a reset are handed out again.
struct stand_in final : detail::gpu_runtime {
  std::optional<int> find_device() const override { return 0; }
  void use_device(int /*device*/) const override {}
  detail::gpu_allocation allocate(std::size_t bytes) const override {
    void* const data = memory[used++];
    support::zero_bytes(data, bytes);
    return {data, resets};
  }
  bool is_alive(const detail::gpu_allocation& allocation) const override {
    return allocation.data != nullptr && allocation.id == resets;
  }
  void release(void* data) const override { std::memset(data, 0xff, sizeof memory[0]); }
  void copy(void* to, const void* from, std::size_t bytes) const override {
    std::memcpy(to, from, bytes);
  }
  void synchronize() const override {}
  detail::memory_facts describe(const void* /*pointer*/) const override {
    detail::memory_facts facts;
    facts.kind = memory_kind::device;
    return facts;
  }

  alignas(16) mutable int memory[16][32] = {};
  mutable int used = 0;
  unsigned long long resets = 0;
} gpu;

int* allocate() { return static_cast<int*>(gpu.allocate(4 * sizeof(int)).data); }

void reset() {
  gpu.used = 0;
  ++gpu.resets;
}

/// Logs to the GPU's record, as a kernel does.
void add_one(watched_cells cells, int index) {
  detail::fault_record* const record = detail::view_access::faults(cells).on_gpu;
  const auto span = detail::view_access::rebind<bounds::wraparound, detail::plain_elements>(
      cells, detail::logged_faults{record, record});
  span[index] += 1;
}

void watch_and_add_one(fault_log& log, int* cells, int index) {
  add_one(log.watch(atomic_span<int>(cells, 4)), index);
}
#endif

int read(const int* cell) {
  int value = 0;
  support::copy_bytes(&value, cell, sizeof value);
  return value;
}

}  // namespace

#if !GPU_BUILD
extern "C" const detail::gpu_runtime* detail::ATOMSPAN_RUNTIME_SYMBOL() { return &gpu; }
#endif

const plugin* get_plugin() {
  static const plugin calls{allocate, add_one, watch_and_add_one, read, reset};
  return &calls;
}
