// Runs a body on cells in each kind of memory.
#pragma once

#include <vector>

#include <atomspan/atomspan.hpp>
#if ATOMSPAN_HAS_GPU
#include <atomspan/arch/gpu/block.hpp>
#endif

#include "support/buffer.hpp"
#include "support/launch.hpp"
#include "tests/support/machine.hpp"

namespace testing {

using atomspan::index_t;

enum class place { global, shared, pinned, managed, local };

/// Those that several threads can share. The host has only one.
inline std::vector<place> places() {
  if (!GPU_BUILD) return {place::global};
  // compute-sanitizer refuses system scope, the default, on pinned memory across PCIe.
  if (is_under_memcheck()) return {place::global, place::shared, place::managed};
  return {place::global, place::shared, place::pinned, place::managed};
}

/// Whether the code being compiled can update a T at all.
template <class T>
inline constexpr bool reaches = sizeof(T) <= atomspan::detail::target::widest_update;

inline support::memory memory_for(place where) {
  if (where == place::pinned) return support::memory::pinned;
  return where == place::managed ? support::memory::managed : support::memory::global;
}

#if GPU_BUILD
template <class T, class Body>
__global__ void in_shared_memory(atomspan::device_span<T> cells, index_t count, Body body) {
  const atomspan::device_span staged(
      static_cast<T*>(atomspan::detail::gpu_backend::dynamic_shared_memory()), cells.size());
  for (index_t i = threadIdx.x; i < cells.size(); i += blockDim.x) staged[i] = cells[i];
  __syncthreads();
  for (index_t id = threadIdx.x; id < count; id += blockDim.x) body(staged, id);
  __syncthreads();
  for (index_t i = threadIdx.x; i < cells.size(); i += blockDim.x) cells[i] = staged[i];
}
#endif

template <class T, class Body>
struct on_cells {
  ATOMSPAN_HOST_DEVICE void operator()(index_t id) const { body(cells, id); }
  atomspan::device_span<T> cells;
  Body body;
};

/// Calls body(cells, id) in parallel for each id below `count`, and returns the cells.
template <class T, class Body>
std::vector<T> run_on(place where, const std::vector<T>& initial, index_t count, const Body& body) {
  // A sub-word update touches its whole word, which must not hang over the allocation's end.
  std::vector<T> padded = initial;
  padded.resize((initial.size() + 3) / 4 * 4);
  const support::buffer<T> memory(padded, memory_for(where));
  const atomspan::device_span cells(memory.data(), initial.size());
  if (where == place::shared) {
#if GPU_BUILD
    support::run_kernel(in_shared_memory<T, Body>, {1, 256, memory.bytes()}, cells, count, body);
#endif
  } else {
    support::launch(count, on_cells<T, Body>{cells, body});
  }
  padded = memory.read();
  padded.resize(initial.size());
  return padded;
}

}  // namespace testing
