// Checked calls to the runtime functions that CUDA and HIP share.
#pragma once

#include <string>

#include <atomspan/detail/errors.hpp>
#include <atomspan/detail/gpu_runtime.hpp>
#include ATOMSPAN_PLATFORM_HEADER(api.hpp)

#define ATOMSPAN_GPU_CALL(name, ...) \
  ::atomspan::detail::check_call(ATOMSPAN_GPU(name)(__VA_ARGS__), ATOMSPAN_GPU_PREFIX #name)

namespace atomspan::detail {

using gpu_stream = ATOMSPAN_GPU(Stream_t);

/// The runtime also keeps a failure for the next to ask, who would take it for their own.
inline void forget_last_error() { static_cast<void>(ATOMSPAN_GPU(GetLastError)()); }

inline void check_call(ATOMSPAN_GPU(Error_t) status, const char* call) {
  if (status == ATOMSPAN_GPU(Success)) return;
  forget_last_error();
  const std::string reason = ATOMSPAN_GPU(GetErrorString)(status);
  raise<gpu_error>((std::string("atomspan: ") + call + " failed: " + reason).c_str());
}

inline int current_device() {
  int device = 0;
  ATOMSPAN_GPU_CALL(GetDevice, &device);
  return device;
}

template <class Attribute>
int device_attribute(Attribute attribute) {
  int value = 0;
  ATOMSPAN_GPU_CALL(DeviceGetAttribute, &value, attribute, current_device());
  return value;
}

inline bool peer_has_atomics(int from, int to) {
  int value = 0;
  ATOMSPAN_GPU_CALL(DeviceGetP2PAttribute, &value, ATOMSPAN_GPU(DevP2PAttrNativeAtomicSupported),
                    from, to);
  return value != 0;
}

}  // namespace atomspan::detail
