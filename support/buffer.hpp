// An owned array where kernels can reach it: on the GPU in a GPU build, else on the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "support/gpu.hpp"

namespace support {

enum class memory { global, pinned, managed };

using allocation = std::unique_ptr<void, void (*)(void*)>;

#if GPU_BUILD
inline allocation allocate(std::size_t bytes, memory kind) {
  void* data = nullptr;
  if (kind == memory::pinned) {
#if defined(__HIP__)
    GPU_CALL(HostMalloc, &data, bytes);
    return {data, [](void* p) { static_cast<void>(hipHostFree(p)); }};
#else
    GPU_CALL(MallocHost, &data, bytes);
    return {data, [](void* p) { cudaFreeHost(p); }};
#endif
  }
  if (kind == memory::managed) {
    GPU_CALL(MallocManaged, &data, bytes);
  } else {
    GPU_CALL(Malloc, &data, bytes);
  }
  return {data, [](void* p) { static_cast<void>(GPU(Free)(p)); }};
}

inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
  GPU_CALL(Memcpy, to, from, bytes, GPU(MemcpyDefault));
}

inline void zero_bytes(void* data, std::size_t bytes) { GPU_CALL(Memset, data, 0, bytes); }
#else
inline allocation allocate(std::size_t bytes, memory /*kind*/) {
  return {::operator new(bytes), [](void* p) { ::operator delete(p); }};
}

inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes != 0) std::memcpy(to, from, bytes);
}

inline void zero_bytes(void* data, std::size_t bytes) { std::memset(data, 0, bytes); }
#endif

template <class T>
class buffer {
 public:
  /// `size` elements with all bits zero.
  explicit buffer(std::int64_t size, memory kind = memory::global)
      : size_(size), data_(allocate(bytes(), kind)) {
    zero_bytes(data(), bytes());
  }

  explicit buffer(const std::vector<T>& values, memory kind = memory::global)
      : size_(static_cast<std::int64_t>(values.size())), data_(allocate(bytes(), kind)) {
    copy_bytes(data(), values.data(), bytes());
  }

  T* data() const { return static_cast<T*>(data_.get()); }
  std::int64_t size() const { return size_; }
  std::size_t bytes() const { return static_cast<std::size_t>(size_) * sizeof(T); }

  std::vector<T> read() const {
    std::vector<T> values(static_cast<std::size_t>(size_));
    copy_bytes(values.data(), data(), bytes());
    return values;
  }

 private:
  std::int64_t size_;
  allocation data_;
};

}  // namespace support
