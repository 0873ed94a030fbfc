// What the HIP runtime says about memory and the device.
#pragma once

#include <dlfcn.h>

#include <cstdint>

#include <atomspan/runtime/gpu/calls.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Older runtimes call it an invalid value when they do not know a pointer or an attribute.
static inline bool answered(hipError_t status, const char* call) {
  if (status == hipErrorInvalidValue) {
    forget_last_error();
    return false;
  }
  check_call(status, call);
  return true;
}

inline constexpr bool reset_destroys_pools = true;

static inline bool has_memory_pools() {
  return device_attribute(hipDeviceAttributeMemoryPoolsSupported) != 0;
}

/// Never the same for two allocations of a process; empty if nothing is allocated there.
static inline std::optional<unsigned long long> allocation_id(const void* pointer) {
  unsigned long long id = 0;  // the runtime writes its low half
  if (hipPointerGetAttribute(&id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, const_cast<void*>(pointer)) ==
      hipSuccess) {
    return id;
  }
  forget_last_error();
  return std::nullopt;
}

static inline std::optional<bool> host_has_atomics(int device) {
  int value = 0;
  const hipError_t status =
      hipDeviceGetAttribute(&value, hipDeviceAttributeHostNativeAtomicSupported, device);
  if (!answered(status, "hipDeviceGetAttribute")) return std::nullopt;
  return value != 0;
}

static inline memory_kind kind_of(const hipPointerAttribute_t& found, int device) {
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = found.type;
  if (type == hipMemoryTypeUnregistered) return memory_kind::pageable;
#else
  const hipMemoryType type = found.memoryType;
#endif
  if (found.isManaged != 0) return memory_kind::managed;
  if (type == hipMemoryTypeHost) return memory_kind::pinned;
  return found.device == device ? memory_kind::device : memory_kind::peer;
}

/// The flags cannot say: an environment variable, later advice and the lack of HMM all make memory
/// coarse-grained.
static inline bool is_fine_grained(const void* pointer) {
  std::uint32_t mode = hipMemRangeCoherencyModeIndeterminate;
  const hipError_t status =
      hipMemRangeGetAttribute(&mode, sizeof mode, hipMemRangeAttributeCoherencyMode, pointer, 1);
  return answered(status, "hipMemRangeGetAttribute") && mode == hipMemRangeCoherencyModeFineGrain;
}

/// HIP calls whatever it did not allocate the current GPU's, with no flags: another process's
/// memory, or another runtime's. Only ROCr, under it, knows better.
static inline bool allocated_by_hip(const void* pointer) {
  // The start of hsa_amd_pointer_info_t. ROCr fills in `size` bytes.
  struct pointer_info {
    std::uint32_t size = sizeof(pointer_info);
    std::uint32_t type = 0;
    void* base = nullptr;
  };
  constexpr std::uint32_t from_allocator = 1;  // HSA_EXT_POINTER_TYPE_HSA
  using query = int (*)(const void*, pointer_info*, void*, void*, void*);
  static const auto ask = reinterpret_cast<query>(dlsym(RTLD_DEFAULT, "hsa_amd_pointer_info"));
  pointer_info info;
  if (ask == nullptr || ask(pointer, &info, nullptr, nullptr, nullptr) != 0) return false;
  if (info.type != from_allocator) return false;
  void* base = nullptr;
  std::size_t size = 0;
  ATOMSPAN_GPU_CALL(MemGetAddressRange, &base, &size, const_cast<void*>(pointer));
  return base == info.base;
}

/// The facts that decide `is_ordinary`.
static inline memory_facts identify_memory(const void* pointer, hipPointerAttribute_t& found) {
  memory_facts facts;
  if (answered(hipPointerGetAttributes(&found, pointer), "hipPointerGetAttributes")) {
    facts.kind = kind_of(found, current_device());
  }
  if (facts.kind == memory_kind::device) {
    facts.special = found.allocationFlags != 0;  // even contiguous memory is uncached
    facts.foreign = !allocated_by_hip(pointer);
  }
  return facts;
}

static inline bool is_ordinary_device_memory(const void* pointer) {
  hipPointerAttribute_t found{};
  return identify_memory(pointer, found).is_ordinary();
}

static inline memory_facts describe_memory(const void* pointer) {
  const int device = current_device();
  hipPointerAttribute_t found{};
  memory_facts facts = identify_memory(pointer, found);
  facts.reachable = true;
  facts.link_has_atomics = host_has_atomics(device);
  facts.atomics_need_link = facts.kind != memory_kind::device || facts.foreign;
  if (facts.kind == memory_kind::pageable) {
    facts.reachable = device_attribute(hipDeviceAttributePageableMemoryAccess) != 0;
  } else if (facts.kind == memory_kind::pinned) {
    void* mapped = nullptr;  // the attributes have the address for the GPU that registered it
    ATOMSPAN_GPU_CALL(HostGetDevicePointer, &mapped, const_cast<void*>(pointer), 0);
    facts.mapped_elsewhere = mapped != pointer;
    facts.reachable = mapped == pointer;
  } else if (facts.kind == memory_kind::peer) {
    facts.reachable = reaches_peer(device, found.device);
    facts.link_has_atomics = peer_has_atomics(device, found.device);
  } else if (facts.foreign) {
    facts.link_has_atomics = all_peers_have_atomics(device);
  }
  facts.coherent = facts.reachable && is_fine_grained(pointer);
  return facts;
}

static inline int multiprocessor_count() {
  return device_attribute(hipDeviceAttributeMultiprocessorCount);
}
static inline int most_shared_bytes() {
  return device_attribute(hipDeviceAttributeMaxSharedMemoryPerBlock);
}
static inline void allow_shared_bytes(const void* /*kernel*/, std::size_t /*bytes*/) {}

/// HIP cannot start a kernel before the last one ends.
static inline bool try_launch_early(const void* /*kernel*/, unsigned /*blocks*/,
                                    unsigned /*threads*/, void** /*arguments*/,
                                    std::size_t /*shared_bytes*/, gpu_stream /*stream*/) {
  return false;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
