// Hands the vendor's runtime to the compiled part of the library.
#pragma once

#include <atomspan/runtime/gpu/calls.hpp>
#include ATOMSPAN_PLATFORM_RUNTIME(queries.hpp)

namespace ATOMSPAN_NAMESPACE::detail {
namespace {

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
  gpu_allocation allocate(std::size_t bytes) const override { return allocate(bytes, nullptr); }
  /// `advice` goes in the error if there is no room.
  static gpu_allocation allocate(std::size_t bytes, const char* advice) {
    const beside_captures apart;
    void* data = nullptr;
    check_call(ATOMSPAN_GPU(Malloc)(&data, bytes), ATOMSPAN_GPU_PREFIX "Malloc", advice);
    // The default stream would wait for one that is being captured.
    gpu_stream stream = nullptr;
    ATOMSPAN_GPU_CALL(StreamCreateWithFlags, &stream, ATOMSPAN_GPU(StreamNonBlocking));
    ATOMSPAN_GPU_CALL(MemsetAsync, data, 0, bytes, stream);
    ATOMSPAN_GPU_CALL(StreamSynchronize, stream);
    ATOMSPAN_GPU_CALL(StreamDestroy, stream);
    const auto id = allocation_id(data);
    if (!id) raise<gpu_error>("atomspan: the GPU runtime gave no buffer id for its own allocation");
    return {data, *id};
  }
  bool is_alive(const gpu_allocation& allocation) const override {
    return allocation.data != nullptr && allocation_id(allocation.data) == allocation.id;
  }
  void release(void* data) const override { ATOMSPAN_GPU_CALL(Free, data); }
  void copy(void* to, const void* from, std::size_t bytes) const override {
    ATOMSPAN_GPU_CALL(Memcpy, to, from, bytes, ATOMSPAN_GPU(MemcpyDefault));
  }
  void synchronize() const override { ATOMSPAN_GPU_CALL(DeviceSynchronize); }
  memory_facts describe(const void* pointer) const override { return describe_memory(pointer); }
};

constexpr vendor_runtime own_runtime{};

}  // namespace

// Weak, so that many files may define it; not inline, so that each does.
// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" [[gnu::weak]] const gpu_runtime* ATOMSPAN_RUNTIME_SYMBOL() { return &own_runtime; }

}  // namespace ATOMSPAN_NAMESPACE::detail
