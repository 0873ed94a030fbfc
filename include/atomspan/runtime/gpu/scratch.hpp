// Device memory for the length of one call, in stream order.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

#include <atomspan/runtime/gpu/vendor_runtime.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// One pool for each device, which all files share.
template <class Pool>
struct kept_pools {
  struct entry {
    Pool pool = nullptr;
    gpu_allocation witness;  // goes with a device reset
  };

  static kept_pools& instance() {
    static kept_pools only;
    return only;
  }

  std::mutex guard;
  std::map<int, entry> of_device;
};

namespace {

/// The default pool gives its memory back at every synchronisation, and mapping it again takes
/// longer than most scatters. This one keeps up to a sixteenth of the GPU's memory, and leaves
/// the user's pool as it is.
inline ATOMSPAN_GPU(MemPool_t) scratch_pool() {
  using Pool = ATOMSPAN_GPU(MemPool_t);
  auto& pools = kept_pools<Pool>::instance();
  const int device = current_device();
  const std::lock_guard lock(pools.guard);
  auto& kept = pools.of_device[device];
  if (!own_runtime.is_alive(kept.witness)) {
    const Pool stale = std::exchange(kept.pool, nullptr);
    if (stale != nullptr && !reset_destroys_pools) ATOMSPAN_GPU_CALL(MemPoolDestroy, stale);
    kept.witness = own_runtime.allocate(1);
  }
  if (kept.pool == nullptr) {
    ATOMSPAN_GPU(MemPoolProps) properties{};
    properties.allocType = ATOMSPAN_GPU(MemAllocationTypePinned);
    properties.location = {ATOMSPAN_GPU(MemLocationTypeDevice), device};
    ATOMSPAN_GPU_CALL(MemPoolCreate, &kept.pool, &properties);
    std::size_t unused = 0;
    std::size_t total = 0;
    ATOMSPAN_GPU_CALL(MemGetInfo, &unused, &total);
    std::uint64_t bytes = total / 16;
    ATOMSPAN_GPU_CALL(MemPoolSetAttribute, kept.pool, ATOMSPAN_GPU(MemPoolAttrReleaseThreshold),
                      &bytes);
  }
  return kept.pool;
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
