// The runtime calls that CUDA and HIP share. The vendor's runtime.hpp defines ATOMSPAN_GPU(name)
// and ATOMSPAN_GPU_PREFIX before it includes this.
#pragma once

#include <string>

#include <atomspan/detail/errors.hpp>
#include <atomspan/detail/gpu_runtime.hpp>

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

/// The vendor's runtime.hpp defines it.
inline memory_facts describe_memory(const void* pointer);

class vendor_runtime final : public gpu_runtime {
 public:
  std::optional<int> find_device() const override {
    int count = 0;
    if (ATOMSPAN_GPU(GetDeviceCount)(&count) == ATOMSPAN_GPU(Success) && count > 0) {
      return current_device();
    }
    forget_last_error();
    return std::nullopt;
  }
  void use_device(int device) const override { ATOMSPAN_GPU_CALL(SetDevice, device); }
  void* allocate(std::size_t bytes) const override {
    void* data = nullptr;
    ATOMSPAN_GPU_CALL(Malloc, &data, bytes);
    return data;
  }
  void release(void* data) const override { ATOMSPAN_GPU_CALL(Free, data); }
  void copy(void* to, const void* from, std::size_t bytes) const override {
    ATOMSPAN_GPU_CALL(Memcpy, to, from, bytes, ATOMSPAN_GPU(MemcpyDefault));
  }
  void synchronize() const override { ATOMSPAN_GPU_CALL(DeviceSynchronize); }
  memory_facts describe(const void* pointer) const override { return describe_memory(pointer); }
};

// Weak, so that many files may define it; not inline, so that each does.
[[gnu::weak]] const gpu_runtime& linked_runtime() {  // NOLINT(misc-definitions-in-headers)
  static const vendor_runtime runtime;
  return runtime;
}

}  // namespace atomspan::detail
