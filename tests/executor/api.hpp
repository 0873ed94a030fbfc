// The calls of the HIP runtime that the library and its tests make. They answer as ROCm 6.2 does,
// which is not always truthfully: see memory_calls.cpp.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "tests/executor/grid.hpp"

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 2

namespace executor {
struct stream;
struct graph;
}  // namespace executor

using dim3 = executor::extent;
using hipStream_t = executor::stream*;
using hipGraph_t = executor::graph*;
using hipGraphExec_t = executor::graph*;
using hipMemPool_t = void*;

enum [[nodiscard]] hipError_t {
  hipSuccess,
  hipErrorInvalidValue,
  hipErrorNotSupported,
  hipErrorStreamCaptureUnsupported,
  hipErrorOutOfMemory,
};

hipError_t hipGetLastError();
const char* hipGetErrorString(hipError_t error);

namespace executor {
/// Success if it holds. If not, the error, which is also kept for hipGetLastError.
hipError_t status(bool holds, hipError_t error = hipErrorInvalidValue);
}  // namespace executor

// Devices. There are two, and kernels run on the first.

enum hipDeviceAttribute_t {
  hipDeviceAttributeHostNativeAtomicSupported,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeMemoryPoolsSupported,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributePageableMemoryAccess,
};
enum hipDeviceP2PAttr { hipDevP2PAttrNativeAtomicSupported };
struct hipDeviceProp_t {
  const char* name;
};

hipError_t hipGetDeviceCount(int* count);
hipError_t hipGetDevice(int* device);
hipError_t hipSetDevice(int device);
hipError_t hipDeviceReset();
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device);
hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer);
hipError_t hipDeviceGetP2PAttribute(int* value, hipDeviceP2PAttr attribute, int from, int to);

// Streams and graphs

enum hipStreamCaptureMode { hipStreamCaptureModeGlobal, hipStreamCaptureModeRelaxed };
enum hipStreamCaptureStatus { hipStreamCaptureStatusNone, hipStreamCaptureStatusActive };
inline constexpr unsigned hipStreamNonBlocking = 1;

hipError_t hipStreamCreate(hipStream_t* stream);
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipDeviceSynchronize();
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph);
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* capture);
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* replay, hipGraph_t graph, unsigned flags);
hipError_t hipGraphLaunch(hipGraphExec_t replay, hipStream_t stream);
hipError_t hipGraphExecDestroy(hipGraphExec_t replay);
hipError_t hipGraphDestroy(hipGraph_t graph);

namespace executor {

/// Runs it after all earlier work, or records it if the stream is being captured.
hipError_t enqueue(hipStream_t stream, std::function<void()> work);
/// Waits for all work, as a call must that no capture tolerates.
hipError_t finish_work();
/// Frees it in stream order, or else with the graph.
hipError_t release_later(hipStream_t stream, void* base);

hipError_t launch(kernel_launch kernel, hipStream_t stream);

template <class... Parameters>
hipError_t launch(void (*kernel)(Parameters...), const void* /*entry*/, dim3 blocks, dim3 threads,
                  void** arguments, std::size_t dynamic_bytes, hipStream_t stream) {
  static_assert((std::is_trivially_destructible_v<Parameters> && ...));  // a GPU gets their bytes
  [[maybe_unused]] const auto next = [&] { return *arguments++; };
  const std::tuple<Parameters...> copies{*static_cast<Parameters*>(next())...};
  return launch({blocks, threads, dynamic_bytes, [=] { std::apply(kernel, copies); }}, stream);
}

}  // namespace executor

// A bare address says nothing of the parameters, so the caller must have the `kernel` by that name.
#define hipLaunchKernel(...) ::executor::launch(kernel, __VA_ARGS__)

// Memory

enum hipMemcpyKind { hipMemcpyDefault };
enum hipMemoryType {
  hipMemoryTypeUnregistered,
  hipMemoryTypeHost,
  hipMemoryTypeDevice,
  hipMemoryTypeManaged
};
enum hipPointer_attribute { HIP_POINTER_ATTRIBUTE_BUFFER_ID };
enum hipMemRangeAttribute { hipMemRangeAttributeCoherencyMode };
enum hipMemRangeCoherencyMode {
  hipMemRangeCoherencyModeFineGrain,
  hipMemRangeCoherencyModeCoarseGrain,
  hipMemRangeCoherencyModeIndeterminate
};
enum hipMemoryAdvise { hipMemAdviseSetCoarseGrain };
enum hipMemAllocationType { hipMemAllocationTypePinned };
enum hipMemLocationType { hipMemLocationTypeDevice };
enum hipMemPoolAttr { hipMemPoolAttrReleaseThreshold };

inline constexpr unsigned hipDeviceMallocFinegrained = 1;
inline constexpr unsigned hipDeviceMallocUncached = 3;
inline constexpr unsigned hipDeviceMallocContiguous = 4;
inline constexpr unsigned hipHostMallocPortable = 1;
inline constexpr unsigned hipHostMallocMapped = 2;
inline constexpr unsigned hipHostMallocCoherent = 1U << 30;
inline constexpr unsigned hipHostMallocNonCoherent = 1U << 31;

struct hipPointerAttribute_t {
  hipMemoryType type;
  int device;
  int isManaged;
  unsigned allocationFlags;
};
struct hipMemPoolProps {
  hipMemAllocationType allocType;
  struct {
    hipMemLocationType type;
    int id;
  } location;
};

hipError_t hipMalloc(void** data, std::size_t bytes);
hipError_t hipExtMallocWithFlags(void** data, std::size_t bytes, unsigned flags);
hipError_t hipHostMalloc(void** data, std::size_t bytes, unsigned flags = 0);
hipError_t hipMallocManaged(void** data, std::size_t bytes);
hipError_t hipFree(void* data);
hipError_t hipHostFree(void* data);
hipError_t hipHostRegister(void* data, std::size_t bytes, unsigned flags);
hipError_t hipHostUnregister(void* data);
hipError_t hipMemAdvise(const void* data, std::size_t bytes, hipMemoryAdvise advice, int device);

hipError_t hipMemGetInfo(std::size_t* unused, std::size_t* total);
hipError_t hipMemPoolCreate(hipMemPool_t* pool, const hipMemPoolProps* properties);
hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value);
hipError_t hipMemPoolDestroy(hipMemPool_t pool);
hipError_t hipMallocFromPoolAsync(void** data, std::size_t bytes, hipMemPool_t pool,
                                  hipStream_t stream);
hipError_t hipMallocAsync(void** data, std::size_t bytes, hipStream_t stream);
hipError_t hipFreeAsync(void* data, hipStream_t stream);

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream);
hipError_t hipMemset(void* data, int value, std::size_t bytes);
hipError_t hipMemsetAsync(void* data, int value, std::size_t bytes, hipStream_t stream);

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address);
hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, void* address);
hipError_t hipHostGetDevicePointer(void** mapped, void* address, unsigned flags);
hipError_t hipMemGetAddressRange(void** base, std::size_t* bytes, void* address);
hipError_t hipMemRangeGetAttribute(void* value, std::size_t size, hipMemRangeAttribute attribute,
                                   const void* address, std::size_t bytes);
