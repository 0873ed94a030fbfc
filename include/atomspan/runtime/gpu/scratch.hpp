// Device memory for the length of one call, in stream order.
#pragma once

#include <cstdint>
#include <utility>

#include <atomspan/runtime/gpu/vendor_runtime.hpp>

namespace ATOMSPAN_NAMESPACE::detail {
namespace {

using gpu_pool = ATOMSPAN_GPU(MemPool_t);

/// The default pool gives its memory back at every synchronisation, and mapping it again takes
/// longer than most scatters. This one keeps up to a sixteenth of the GPU's memory, and leaves
/// the user's pool as it is.
inline void prepare_pool(int device, kept_pool& kept) {
  if (!own_runtime.is_alive(kept.witness)) {
    const auto stale = static_cast<gpu_pool>(std::exchange(kept.pool, nullptr));
    if (stale != nullptr && !reset_destroys_pools) ATOMSPAN_GPU_CALL(MemPoolDestroy, stale);
    kept.witness = own_runtime.allocate(1);
  }
  if (kept.pool != nullptr) return;
  ATOMSPAN_GPU(MemPoolProps) properties{};
  properties.allocType = ATOMSPAN_GPU(MemAllocationTypePinned);
  properties.location = {ATOMSPAN_GPU(MemLocationTypeDevice), device};
  gpu_pool made = nullptr;
  ATOMSPAN_GPU_CALL(MemPoolCreate, &made, &properties);
  kept.pool = made;
  std::size_t unused = 0;
  std::size_t total = 0;
  ATOMSPAN_GPU_CALL(MemGetInfo, &unused, &total);
  std::uint64_t bytes = total / 16;
  ATOMSPAN_GPU_CALL(MemPoolSetAttribute, made, ATOMSPAN_GPU(MemPoolAttrReleaseThreshold), &bytes);
}

inline gpu_pool scratch_pool() {
  return static_cast<gpu_pool>(prepared_pool(current_device(), prepare_pool));
}

/// Use it under a `beside_captures`.
class scratch {
 public:
  explicit scratch(gpu_stream stream) : stream_(stream) {}
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() {
    if (data_ == nullptr) return;
    if (pooled_) {
      static_cast<void>(ATOMSPAN_GPU(FreeAsync)(data_, stream_));
    } else {
      static_cast<void>(ATOMSPAN_GPU(StreamSynchronize)(stream_));
      static_cast<void>(ATOMSPAN_GPU(Free)(data_));
    }
  }

  /// Null if it fails, and `failure` then says why. Only one call may succeed.
  void* allocate(std::int64_t count) {
    const auto bytes = static_cast<std::size_t>(count);
    const bool captured = is_capturing(stream_);
    pooled_ = has_memory_pools();
    if (captured && !pooled_) {
      failure = "this GPU has no memory pools, so a graph cannot own it";
      return nullptr;
    }
    void* data = nullptr;
    const auto status =
        captured
            ? ATOMSPAN_GPU(MallocAsync)(&data, bytes, stream_)  // the graph owns it
            : (pooled_ ? ATOMSPAN_GPU(MallocFromPoolAsync)(&data, bytes, scratch_pool(), stream_)
                       : ATOMSPAN_GPU(Malloc)(&data, bytes));
    if (status == ATOMSPAN_GPU(Success)) return data_ = data;
    forget_last_error();
    failure = ATOMSPAN_GPU(GetErrorString)(status);
    return nullptr;
  }

  const char* failure = nullptr;

 private:
  bool pooled_ = false;  // some virtual GPUs have no pools
  void* data_ = nullptr;
  gpu_stream stream_;
};

}  // namespace
}  // namespace ATOMSPAN_NAMESPACE::detail
