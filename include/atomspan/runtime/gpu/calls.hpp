// Checked calls to the runtime functions that CUDA and HIP share.
//
// Whatever reaches the runtime or names a kernel has internal linkage, here and in every caller.
// Files differ in their architectures and default stream, and each shared library has a copy of
// the runtime that knows only its own kernels, so the linker must not choose one file's for all.
#pragma once

#include <string>

#include <atomspan/core/errors.hpp>
#include <atomspan/runtime/interface.hpp>
#include ATOMSPAN_PLATFORM_RUNTIME(api.hpp)

#define ATOMSPAN_GPU_CALL(name, ...) \
  ::atomspan::detail::check_call(ATOMSPAN_GPU(name)(__VA_ARGS__), ATOMSPAN_GPU_PREFIX #name)

namespace ATOMSPAN_NAMESPACE::detail {

using gpu_stream = ATOMSPAN_GPU(Stream_t);

/// The runtime also keeps a failure for the next to ask, who would take it for their own.
static inline void forget_last_error() { static_cast<void>(ATOMSPAN_GPU(GetLastError)()); }

static inline void check_call(ATOMSPAN_GPU(Error_t) status, const char* call,
                              const char* advice = nullptr) {
  if (status == ATOMSPAN_GPU(Success)) return;
  forget_last_error();
  std::string reason = ATOMSPAN_GPU(GetErrorString)(status);
  if (advice != nullptr) reason = reason + "; " + advice;
  raise<gpu_error>((std::string("atomspan: ") + call + " failed: " + reason).c_str());
}

static inline int current_device() {
  int device = 0;
  ATOMSPAN_GPU_CALL(GetDevice, &device);
  return device;
}

template <class Attribute>
static int device_attribute(Attribute attribute) {
  int value = 0;
  ATOMSPAN_GPU_CALL(DeviceGetAttribute, &value, attribute, current_device());
  return value;
}

static inline bool peer_has_atomics(int from, int to) {
  int value = 0;
  ATOMSPAN_GPU_CALL(DeviceGetP2PAttribute, &value, ATOMSPAN_GPU(DevP2PAttrNativeAtomicSupported),
                    from, to);
  return value != 0;
}

static inline bool reaches_peer(int from, int to) {
  int reaches = 0;
  ATOMSPAN_GPU_CALL(DeviceCanAccessPeer, &reaches, from, to);
  return reaches != 0;
}

/// On every link that this GPU has to another, either way.
static inline bool all_peers_have_atomics(int device) {
  const auto lacks = [](int from, int to) {
    return reaches_peer(from, to) && !peer_has_atomics(from, to);
  };
  int count = 0;
  ATOMSPAN_GPU_CALL(GetDeviceCount, &count);
  for (int peer = 0; peer < count; ++peer) {
    if (peer != device && (lacks(peer, device) || lacks(device, peer))) return false;
  }
  return true;
}

static inline bool is_capturing(gpu_stream stream) {
  ATOMSPAN_GPU(StreamCaptureStatus) capture{};
  ATOMSPAN_GPU_CALL(StreamIsCapturing, stream, &capture);
  return capture != ATOMSPAN_GPU(StreamCaptureStatusNone);
}

namespace {

/// While any thread captures a graph in the default mode, allocating or waiting on any other would
/// end that capture with an error. This says that the calling thread's calls are no part of it.
class beside_captures {
 public:
  beside_captures() { ATOMSPAN_GPU_CALL(ThreadExchangeStreamCaptureMode, &mode_); }
  beside_captures(const beside_captures&) = delete;
  beside_captures& operator=(const beside_captures&) = delete;
  ~beside_captures() { static_cast<void>(ATOMSPAN_GPU(ThreadExchangeStreamCaptureMode)(&mode_)); }

 private:
  ATOMSPAN_GPU(StreamCaptureMode) mode_ = ATOMSPAN_GPU(StreamCaptureModeRelaxed);
};

}  // namespace
}  // namespace ATOMSPAN_NAMESPACE::detail
