// The kinds of memory that a HIP program may hand to the library.
#pragma once

#include <memory>
#include <vector>

#include <hip/hip_runtime.h>

#include "support/gpu.hpp"

namespace testing {

enum class kind {
  ordinary,
  fine_grained,
  uncached,
  contiguous,
  peer,
  pinned,
  pinned_portable,
  pinned_non_coherent,
  managed,
  advised_coarse,
  ipc_from_peer,
  of_other_runtime,
};

/// All those on which a target may drop an instruction.
inline std::vector<kind> dropping_kinds() {
  std::vector<kind> kinds;
  for (int each = 1; each <= static_cast<int>(kind::of_other_runtime); ++each)
    kinds.push_back(static_cast<kind>(each));
  return kinds;
}

inline void* allocate_bytes(kind which, std::size_t bytes) {
  using origin = executor::allocation::origin;
  using enum kind;
  void* data = nullptr;
  GPU_CALL(SetDevice, which == peer ? 1 : 0);
  if (which == ordinary || which == peer) GPU_CALL(Malloc, &data, bytes);
  if (which == fine_grained) GPU_CALL(ExtMallocWithFlags, &data, bytes, hipDeviceMallocFinegrained);
  if (which == uncached) GPU_CALL(ExtMallocWithFlags, &data, bytes, hipDeviceMallocUncached);
  if (which == contiguous) GPU_CALL(ExtMallocWithFlags, &data, bytes, hipDeviceMallocContiguous);
  if (which == pinned) GPU_CALL(HostMalloc, &data, bytes);
  if (which == pinned_portable) GPU_CALL(HostMalloc, &data, bytes, hipHostMallocPortable);
  if (which == pinned_non_coherent) GPU_CALL(HostMalloc, &data, bytes, hipHostMallocNonCoherent);
  if (which == managed || which == advised_coarse) GPU_CALL(MallocManaged, &data, bytes);
  if (which == advised_coarse) GPU_CALL(MemAdvise, data, bytes, hipMemAdviseSetCoarseGrain, 0);
  // What hipIpcOpenMemHandle gives, and what OpenMP allocates on another GPU.
  if (which == ipc_from_peer)
    data = executor::allocate(bytes, {.home = 1, .from = origin::other_process});
  if (which == of_other_runtime)
    data = executor::allocate(bytes, {.home = 1, .from = origin::other_runtime});
  GPU_CALL(SetDevice, 0);
  return data;
}

/// The host can use all of the executor's memory in place.
template <class T>
std::shared_ptr<T[]> filled(kind which, std::size_t count, T value) {
  T* const data = static_cast<T*>(allocate_bytes(which, count * sizeof(T)));
  std::uninitialized_fill_n(data, count, value);
  return {data, [](T* given) { static_cast<void>(hipFree(given)); }};
}

/// Puts the executor's settings back at the end of a test.
struct changed_settings {
  changed_settings() = default;
  changed_settings(const changed_settings&) = delete;
  changed_settings& operator=(const changed_settings&) = delete;
  ~changed_settings() { executor::settings() = before; }

  executor::machine_settings* operator->() const { return &executor::settings(); }

  executor::machine_settings before = executor::settings();
};

}  // namespace testing
