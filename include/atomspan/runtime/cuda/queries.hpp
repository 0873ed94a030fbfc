// What the CUDA runtime says about memory and the device.
#pragma once

#include <cuda.h>

#include <atomspan/runtime/gpu/calls.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr bool reset_destroys_pools = false;

static inline bool has_memory_pools() {
  return device_attribute(cudaDevAttrMemoryPoolsSupported) != 0;
}

/// Never the same for two allocations of a process; empty if nothing is allocated there. Only the
/// driver knows it. Its function is looked up, so that programs need not link to the driver.
static inline std::optional<unsigned long long> allocation_id(const void* pointer) {
  static const auto get_attributes = [] {
    void* entry = nullptr;
#if CUDART_VERSION >= 12050
    ATOMSPAN_GPU_CALL(GetDriverEntryPointByVersion, "cuPointerGetAttributes", &entry, 12000,
                      cudaEnableDefault);
#else
    ATOMSPAN_GPU_CALL(GetDriverEntryPoint, "cuPointerGetAttributes", &entry, cudaEnableDefault);
#endif
    return reinterpret_cast<decltype(&cuPointerGetAttributes)>(entry);
  }();
  // This form gives zero for a freed address. The other fails, which compute-sanitizer reports.
  unsigned long long id = 0;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void* answer = &id;
  if (get_attributes(1, &wanted, &answer, reinterpret_cast<CUdeviceptr>(pointer)) != CUDA_SUCCESS ||
      id == 0) {
    return std::nullopt;
  }
  return id;
}

/// The common case, which costs one call to recognise.
static inline bool is_ordinary_device_memory(const void* pointer) {
  cudaPointerAttributes found{};
  ATOMSPAN_GPU_CALL(PointerGetAttributes, &found, pointer);
  return found.type == cudaMemoryTypeDevice && found.device == current_device();
}

static inline int multiprocessor_count() {
  return device_attribute(cudaDevAttrMultiProcessorCount);
}
static inline int most_shared_bytes() {
  return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

static inline void allow_shared_bytes(const void* kernel, std::size_t bytes) {
  if (bytes <= 48 * 1024) return;
  // Always the most, so that two host threads cannot lower it for each other.
  ATOMSPAN_GPU_CALL(FuncSetAttribute, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                    most_shared_bytes());
}

/// Whether this file's kernels, as this device runs them, were built for Hopper or later.
static inline bool can_start_early(const void* kernel) {
  // Asking takes about as long as an early start saves.
  thread_local int asked_device = -1;
  thread_local bool can = false;
  if (const int device = current_device(); device != asked_device) {
    cudaFuncAttributes built{};
    ATOMSPAN_GPU_CALL(FuncGetAttributes, &built, kernel);
    can = built.ptxVersion >= 90;
    asked_device = device;
  }
  return can;
}

/// Lets a kernel's blocks start while the last one in the stream ends. The kernel must begin with
/// `follow_last_kernel`. False, with no launch, on an older GPU, or for a graph.
static inline bool try_launch_early(const void* kernel, unsigned blocks, unsigned threads,
                                    void** arguments, std::size_t shared_bytes, gpu_stream stream) {
  if (!can_start_early(kernel) || is_capturing(stream)) return false;
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t setting{dim3(blocks), dim3(threads), shared_bytes, stream, &early, 1};
  ATOMSPAN_GPU_CALL(LaunchKernelExC, &setting, kernel, arguments);
  return true;
}

static inline memory_facts describe_memory(const void* pointer) {
  const int device = current_device();
  cudaPointerAttributes found{};
  ATOMSPAN_GPU_CALL(PointerGetAttributes, &found, pointer);
  memory_facts facts;
  facts.reachable = found.devicePointer != nullptr;
  if (found.type == cudaMemoryTypeUnregistered) {
    facts.reachable = device_attribute(cudaDevAttrPageableMemoryAccess) != 0;
    facts.link_has_atomics = true;
    facts.atomics_move_pages =
        device_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0;
  } else if (found.type == cudaMemoryTypeHost) {
    facts.kind = memory_kind::pinned;
    facts.mapped_elsewhere = facts.reachable && found.devicePointer != pointer;
    facts.reachable = found.devicePointer == pointer;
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

}  // namespace ATOMSPAN_NAMESPACE::detail
