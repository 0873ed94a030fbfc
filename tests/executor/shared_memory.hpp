// A block's shared memory. `__shared__` is `thread_local` here, and each block that runs has a host
// thread, so it is all of the program's thread-local storage on that thread.
#pragma once

#include <cstddef>
#include <span>

namespace executor {

class shared_memory {
 public:
  /// Fills the calling thread's with rubbish, as a GPU may.
  explicit shared_memory(std::size_t dynamic_bytes);
  shared_memory(const shared_memory&) = delete;
  shared_memory& operator=(const shared_memory&) = delete;
  /// Fails if the block has written past what its launch asked for.
  ~shared_memory();

  bool holds(const void* address) const;

 private:
  std::span<unsigned char> bytes_;
  std::size_t dynamic_bytes_;
};

}  // namespace executor
