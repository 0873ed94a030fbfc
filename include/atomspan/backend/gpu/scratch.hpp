// Device memory for the length of one call, in stream order.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include <atomspan/backend/gpu/calls.hpp>

namespace atomspan::detail {

/// The default pool gives its memory back at every synchronisation, and mapping it again takes
/// longer than most scatters. This one keeps up to 128 MiB, and leaves the user's pool as it is.
inline ATOMSPAN_GPU(MemPool_t) scratch_pool() {
  static std::mutex guard;
  static std::map<int, ATOMSPAN_GPU(MemPool_t)> pools;
  const int device = current_device();
  const std::lock_guard lock(guard);
  ATOMSPAN_GPU(MemPool_t) & pool = pools[device];
  if (pool == nullptr) {
    ATOMSPAN_GPU(MemPoolProps) properties{};
    properties.allocType = ATOMSPAN_GPU(MemAllocationTypePinned);
    properties.location = {ATOMSPAN_GPU(MemLocationTypeDevice), device};
    ATOMSPAN_GPU_CALL(MemPoolCreate, &pool, &properties);
    std::uint64_t kept = 128 << 20;
    ATOMSPAN_GPU_CALL(MemPoolSetAttribute, pool, ATOMSPAN_GPU(MemPoolAttrReleaseThreshold), &kept);
  }
  return pool;
}

template <class T>
class scratch {
 public:
  scratch(std::int64_t count, gpu_stream stream) : stream_(stream) {
    const std::size_t bytes = static_cast<std::size_t>(count > 0 ? count : 1) * sizeof(T);
    ATOMSPAN_GPU(StreamCaptureStatus) capture{};
    ATOMSPAN_GPU_CALL(StreamIsCapturing, stream, &capture);
    if (capture == ATOMSPAN_GPU(StreamCaptureStatusNone)) {
      ATOMSPAN_GPU_CALL(MallocFromPoolAsync, &data_, bytes, scratch_pool(), stream);
    } else {
      ATOMSPAN_GPU_CALL(MallocAsync, &data_, bytes, stream);  // the graph owns it
    }
  }
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() { static_cast<void>(ATOMSPAN_GPU(FreeAsync)(data_, stream_)); }

  T* data() const { return static_cast<T*>(data_); }

 private:
  void* data_ = nullptr;
  gpu_stream stream_;
};

}  // namespace atomspan::detail
