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

/// The default pool gives its memory back at every synchronisation, and mapping it again takes
/// longer than most scatters. This one keeps up to 128 MiB, and leaves the user's pool as it is.
static inline ATOMSPAN_GPU(MemPool_t) scratch_pool() {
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
    std::uint64_t bytes = 128 << 20;
    ATOMSPAN_GPU_CALL(MemPoolSetAttribute, kept.pool, ATOMSPAN_GPU(MemPoolAttrReleaseThreshold),
                      &bytes);
  }
  return kept.pool;
}

namespace {

/// Make it under a `beside_captures`.
template <class T>
class scratch {
 public:
  scratch(std::int64_t count, gpu_stream stream) : stream_(stream) {
    const std::size_t bytes = static_cast<std::size_t>(count > 0 ? count : 1) * sizeof(T);
    if (is_capturing(stream)) {
      if (!pooled_) {
        raise<gpu_error>(
            "atomspan: this GPU has no memory pools, so a graph cannot own scatter's scratch; "
            "scatter outside the capture, or into a float output");
      }
      ATOMSPAN_GPU_CALL(MallocAsync, &data_, bytes, stream);  // the graph owns it
    } else if (pooled_) {
      ATOMSPAN_GPU_CALL(MallocFromPoolAsync, &data_, bytes, scratch_pool(), stream);
    } else {
      ATOMSPAN_GPU_CALL(Malloc, &data_, bytes);
    }
  }
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() {
    if (pooled_) {
      static_cast<void>(ATOMSPAN_GPU(FreeAsync)(data_, stream_));
    } else {
      static_cast<void>(ATOMSPAN_GPU(StreamSynchronize)(stream_));
      static_cast<void>(ATOMSPAN_GPU(Free)(data_));
    }
  }

  T* data() const { return static_cast<T*>(data_); }

 private:
  const bool pooled_ = has_memory_pools();  // some virtual GPUs have none
  void* data_ = nullptr;
  gpu_stream stream_;
};

}  // namespace
}  // namespace ATOMSPAN_NAMESPACE::detail
