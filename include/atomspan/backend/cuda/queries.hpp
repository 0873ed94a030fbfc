// What the CUDA runtime says about memory and the device.
#pragma once

#include <atomspan/backend/gpu/calls.hpp>

namespace atomspan::detail {

/// The common case, which costs one call to recognise.
inline bool is_ordinary_device_memory(const void* pointer) {
  cudaPointerAttributes found{};
  ATOMSPAN_GPU_CALL(PointerGetAttributes, &found, pointer);
  return found.type == cudaMemoryTypeDevice && found.device == current_device();
}

inline int multiprocessor_count() { return device_attribute(cudaDevAttrMultiProcessorCount); }
inline int most_shared_bytes() { return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

inline void allow_shared_bytes(const void* kernel, std::size_t bytes) {
  if (bytes <= 48 * 1024) return;
  // Always the most, so that two host threads cannot lower it for each other.
  ATOMSPAN_GPU_CALL(FuncSetAttribute, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                    most_shared_bytes());
}

inline bool all_peers_have_atomics(int device) {
  int count = 0;
  ATOMSPAN_GPU_CALL(GetDeviceCount, &count);
  for (int peer = 0; peer < count; ++peer) {
    int reaches = 0;
    if (peer != device) ATOMSPAN_GPU_CALL(DeviceCanAccessPeer, &reaches, peer, device);
    if (reaches != 0 && !peer_has_atomics(peer, device)) return false;
  }
  return true;
}

inline memory_facts describe_memory(const void* pointer) {
  const int device = current_device();
  cudaPointerAttributes found{};
  ATOMSPAN_GPU_CALL(PointerGetAttributes, &found, pointer);
  memory_facts facts;
  facts.reachable = found.devicePointer != nullptr;
  if (found.type == cudaMemoryTypeUnregistered) {
    facts.reachable = device_attribute(cudaDevAttrPageableMemoryAccess) != 0;
    facts.link_has_atomics = true;
  } else if (found.type == cudaMemoryTypeHost) {
    facts.kind = memory_kind::pinned;
    facts.link_has_atomics = device_attribute(cudaDevAttrHostNativeAtomicSupported) != 0;
  } else if (found.type == cudaMemoryTypeManaged) {
    facts.kind = memory_kind::managed;
    facts.coherent = device_attribute(cudaDevAttrConcurrentManagedAccess) != 0;
    facts.link_has_atomics = true;  // the page moves to whoever updates it
  } else if (found.device == device) {
    facts.kind = memory_kind::device;
    facts.link_has_atomics = all_peers_have_atomics(device);
  } else {
    facts.kind = memory_kind::peer;
    facts.link_has_atomics = peer_has_atomics(device, found.device);
  }
  return facts;
}

}  // namespace atomspan::detail
