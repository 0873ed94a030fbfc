// The runtime's errors and devices.
#include "tests/executor/api.hpp"
#include "tests/executor/memory.hpp"
#include "tests/executor/settings.hpp"

using namespace executor;

namespace {
constexpr int devices = 2;
thread_local hipError_t last_error = hipSuccess;

template <class T>
hipError_t answer(T* to, T value) {
  *to = value;
  return hipSuccess;
}
}  // namespace

hipError_t executor::status(bool holds, hipError_t error) {
  return holds ? hipSuccess : last_error = error;
}

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }

const char* hipGetErrorString(hipError_t error) {
  constexpr const char* texts[] = {"no error", "invalid argument", "not supported",
                                   "not permitted during a capture", "out of memory"};
  return texts[error];
}

hipError_t hipGetDeviceCount(int* count) { return answer(count, devices); }
hipError_t hipGetDevice(int* device) { return answer(device, current_device()); }

hipError_t hipSetDevice(int device) {
  if (device < 0 || device >= devices) return status(false);
  return answer(&current_device(), device);
}

hipError_t hipDeviceReset() {
  const hipError_t finished = finish_work();
  release_all();
  return finished;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int /*device*/) {
  return answer(properties, {"the executor"});
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int /*device*/) {
  switch (attribute) {
    case hipDeviceAttributeHostNativeAtomicSupported:
      return answer<int>(value, settings().link_atomics);
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
      return answer<int>(value, shared_bytes);
    case hipDeviceAttributeMemoryPoolsSupported:
      return answer(value, 1);
    case hipDeviceAttributeMultiprocessorCount:
      return answer(value, multiprocessors);
    case hipDeviceAttributePageableMemoryAccess:
      return answer<int>(value, settings().hmm);
  }
  return status(false);
}

hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer<int>(can, device != peer);
}

hipError_t hipDeviceGetP2PAttribute(int* value, hipDeviceP2PAttr /*attribute*/, int from, int to) {
  return from == to ? status(false) : answer<int>(value, settings().link_atomics);
}
