// Hands the vendor's runtime to the compiled part of the library.
#pragma once

#include <atomspan/backend/gpu/calls.hpp>
#include ATOMSPAN_PLATFORM_HEADER(queries.hpp)

namespace atomspan::detail {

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
