// The runtime's memory. Which kind a call gives, and what is then said of it, follow ROCm 6.2's
// hip_memory.cpp and rocmemory.cpp.
#include <cstring>

#include "tests/executor/api.hpp"
#include "tests/executor/memory.hpp"
#include "tests/executor/settings.hpp"

using namespace executor;

namespace {

hipError_t allocate_now(void** data, std::size_t bytes, const allocation& kind) {
  if (bytes > memory_bytes) return status(false, hipErrorOutOfMemory);
  const hipError_t finished = finish_work();
  *data = finished == hipSuccess && bytes != 0 ? allocate(bytes, kind) : nullptr;
  return finished;
}

/// For the synchronous form of a call.
template <class Work>
hipError_t after_all_work(const Work& work) {
  const hipError_t finished = finish_work();
  return finished == hipSuccess ? status(work()) : finished;
}

template <class Answer>
hipError_t about(const void* address, const Answer& answer) {
  const auto found = find(address);
  if (found) answer(*found);
  return status(found.has_value());
}

}  // namespace

hipError_t hipMalloc(void** data, std::size_t bytes) {
  return hipExtMallocWithFlags(data, bytes, 0);
}

hipError_t hipExtMallocWithFlags(void** data, std::size_t bytes, unsigned flags) {
  return allocate_now(data, bytes,
                      {.home = current_device(), .fine_grained = flags != 0, .flags = flags});
}

hipError_t hipHostMalloc(void** data, std::size_t bytes, unsigned flags) {
  const bool asked = flags == 0 || (flags & (hipHostMallocCoherent | hipHostMallocMapped)) != 0;
  const bool fine = asked && (flags & hipHostMallocNonCoherent) == 0;
  return allocate_now(data, bytes, {.home = the_host, .fine_grained = fine, .flags = flags});
}

hipError_t hipMallocManaged(void** data, std::size_t bytes) {
  return allocate_now(data, bytes,
                      {.home = the_host, .fine_grained = settings().hmm, .managed = true});
}

hipError_t hipFree(void* data) {
  return after_all_work([=] { return data == nullptr || release(data); });
}

hipError_t hipHostFree(void* data) { return hipFree(data); }

/// Without HMM the GPU gets another address. Here that is a copy, which unregistering writes back.
hipError_t hipHostRegister(void* data, std::size_t bytes, unsigned flags) {
  allocation kind{.home = the_host, .fine_grained = true, .flags = flags};
  if (!settings().hmm) {
    kind.mapped = static_cast<char*>(std::memcpy(allocate(bytes, kind), data, bytes));
  }
  kind.base = static_cast<char*>(data);
  allocate(bytes, kind);
  return hipSuccess;
}

hipError_t hipHostUnregister(void* data) {
  return after_all_work([=] {
    const auto found = find(data);
    if (found && found->mapped != nullptr) {
      std::memcpy(data, found->mapped, found->size);
      release(found->mapped);
    }
    return release(data);
  });
}

hipError_t hipMemAdvise(const void* data, std::size_t /*bytes*/, hipMemoryAdvise /*advice*/,
                        int /*device*/) {
  return status(change(data, [](allocation& found) { found.fine_grained = false; }));
}

hipError_t hipMemGetInfo(std::size_t* unused, std::size_t* total) {
  *unused = *total = memory_bytes;
  return hipSuccess;
}

// A pool is an allocation, so that a reset destroys it.
hipError_t hipMemPoolCreate(hipMemPool_t* pool, const hipMemPoolProps* /*properties*/) {
  return hipMalloc(pool, 1);
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr /*attribute*/,
                                  void* /*value*/) {
  return status(find(pool).has_value());
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool) { return status(release(pool)); }

hipError_t hipMallocFromPoolAsync(void** data, std::size_t bytes, hipMemPool_t pool,
                                  hipStream_t stream) {
  return find(pool) ? hipMallocAsync(data, bytes, stream) : status(false);
}

hipError_t hipMallocAsync(void** data, std::size_t bytes, hipStream_t /*stream*/) {
  if (bytes > memory_bytes) return status(false, hipErrorOutOfMemory);
  *data = allocate(bytes, {.home = current_device()});
  return hipSuccess;
}

hipError_t hipFreeAsync(void* data, hipStream_t stream) { return release_later(stream, data); }

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind /*kind*/) {
  return after_all_work([=] { return bytes == 0 || std::memcpy(to, from, bytes) != nullptr; });
}

hipError_t hipMemset(void* data, int value, std::size_t bytes) {
  return after_all_work([=] { return bytes == 0 || std::memset(data, value, bytes) != nullptr; });
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind /*kind*/,
                          hipStream_t stream) {
  return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

hipError_t hipMemsetAsync(void* data, int value, std::size_t bytes, hipStream_t stream) {
  return enqueue(stream, [=] { std::memset(data, value, bytes); });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address) {
  const auto found = find(address);
  if (!found) {
    *attributes = {hipMemoryTypeUnregistered, -2, 0, 0};
  } else if (found->from != allocation::origin::hip) {
    *attributes = {hipMemoryTypeDevice, found->reported_device, 0, 0};  // wherever it really is
  } else {
    const hipMemoryType type = found->home == the_host ? hipMemoryTypeHost : hipMemoryTypeDevice;
    *attributes = {found->managed ? hipMemoryTypeManaged : type, found->reported_device,
                   found->managed ? 1 : 0, found->flags};
  }
  return hipSuccess;
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute /*attribute*/, void* address) {
  return about(address,
               [=](const allocation& found) { std::memcpy(value, &found.id, sizeof found.id); });
}

hipError_t hipHostGetDevicePointer(void** mapped, void* address, unsigned /*flags*/) {
  return about(address, [=](const allocation& found) {
    const auto offset = static_cast<char*>(address) - found.base;
    *mapped = found.mapped == nullptr ? address : found.mapped + offset;
  });
}

hipError_t hipMemGetAddressRange(void** base, std::size_t* bytes, void* address) {
  return about(address, [=](const allocation& found) {
    // One object, which covers all addresses, stands for whatever another runtime allocates.
    const bool known = found.from != allocation::origin::other_runtime;
    *base = known ? found.base : nullptr;
    *bytes = known ? found.size : ~std::size_t{0};
  });
}

hipError_t hipMemRangeGetAttribute(void* value, std::size_t size,
                                   hipMemRangeAttribute /*attribute*/, const void* address,
                                   std::size_t /*bytes*/) {
  const auto found = find(address);
  if (size != sizeof(std::uint32_t) || !(found || settings().hmm)) return status(false);
  *static_cast<std::uint32_t*>(value) = !found || found->fine_grained
                                            ? hipMemRangeCoherencyModeFineGrain
                                            : hipMemRangeCoherencyModeCoarseGrain;
  return hipSuccess;
}

/// ROCr's, of which only the first three members are given.
extern "C" int hsa_amd_pointer_info(const void* address, void* info, void* /*allocator*/,
                                    void* /*count*/, void* /*agents*/) {
  enum : std::uint32_t { unknown, from_allocator, ipc = 4 };
  struct {
    std::uint32_t size;
    std::uint32_t type;
    void* base;
  } answer{sizeof answer, unknown, nullptr};
  if (!settings().answers_origins || *static_cast<std::uint32_t*>(info) < answer.size) return 1;
  if (const auto found = find(address)) {
    answer.type = found->from == allocation::origin::other_process ? ipc : from_allocator;
    answer.base = found->base;
  }
  std::memcpy(info, &answer, sizeof answer);
  return 0;
}
