// What the HIP runtime says about memory and the device.
#pragma once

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

static inline memory_facts describe_memory(const void* pointer) {
  const int device = current_device();
  memory_facts facts;
  hipPointerAttribute_t found{};
  if (answered(hipPointerGetAttributes(&found, pointer), "hipPointerGetAttributes")) {
    facts.kind = kind_of(found, device);
  }
  facts.reachable = true;
  facts.link_has_atomics = host_has_atomics(device);
  facts.atomics_need_link = facts.kind != memory_kind::device;
  if (facts.kind == memory_kind::pageable) {
    facts.reachable = device_attribute(hipDeviceAttributePageableMemoryAccess) != 0;
  } else if (facts.kind == memory_kind::pinned) {
    facts.coherent = (found.allocationFlags & hipHostMallocNonCoherent) == 0;
  } else if (facts.kind != memory_kind::managed) {
    facts.special = (found.allocationFlags & hipDeviceMallocFinegrained) != 0;
    facts.coherent = facts.special;
  }
  if (facts.kind == memory_kind::peer) {
    int reaches = 0;
    ATOMSPAN_GPU_CALL(DeviceCanAccessPeer, &reaches, device, found.device);
    facts.reachable = reaches != 0;
    facts.link_has_atomics = peer_has_atomics(device, found.device);
  }
  return facts;
}

static inline bool is_ordinary_device_memory(const void* pointer) {
  const memory_facts facts = describe_memory(pointer);
  return facts.kind == memory_kind::device && !facts.special;
}

static inline int multiprocessor_count() {
  return device_attribute(hipDeviceAttributeMultiprocessorCount);
}
static inline int most_shared_bytes() {
  return device_attribute(hipDeviceAttributeMaxSharedMemoryPerBlock);
}
static inline void allow_shared_bytes(const void* /*kernel*/, std::size_t /*bytes*/) {}

}  // namespace ATOMSPAN_NAMESPACE::detail
