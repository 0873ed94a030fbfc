// The vendor's runtime, as the compiled part of the library sees it.
//
// src/ is plain C++ and links to no vendor, so one build serves CPU, CUDA and HIP programs alike.
// Any file that a GPU compiler builds with fault_log.hpp or memory.hpp supplies the runtime.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>

namespace atomspan {

/// A call to the CUDA or HIP runtime failed. The message names the call.
class gpu_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class memory_kind {
  pageable,  ///< ordinary host memory
  pinned,    ///< host memory mapped for the GPU
  managed,
  device,  ///< of the current GPU
  peer,    ///< of another GPU
};

namespace detail {

/// What the runtime says of a pointer, seen from the current GPU.
struct memory_facts {
  memory_kind kind = memory_kind::pageable;
  bool reachable = false;
  /// Whether other processors see it coherently while a kernel runs.
  bool coherent = true;
  /// Device memory from an allocator other than the plain one.
  bool special = false;
  /// Whether atomics cross to the others that can reach it; empty if the runtime cannot say.
  std::optional<bool> link_has_atomics;
  /// Whether the GPU leaves atomics on outside memory to the link, rather than doing them itself.
  bool atomics_need_link = false;
};

class gpu_runtime {
 public:
  /// Empty on a machine without a GPU.
  virtual std::optional<int> find_device() const = 0;
  virtual void use_device(int device) const = 0;
  virtual void* allocate(std::size_t bytes) const = 0;
  virtual void release(void* data) const = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;
  virtual void synchronize() const = 0;
  virtual memory_facts describe(const void* pointer) const = 0;

 protected:
  ~gpu_runtime() = default;
};

/// Its address is null in a program with no GPU code. Being chosen by the linker, it is ready
/// before any static initialiser runs.
[[gnu::weak]] const gpu_runtime& linked_runtime();

}  // namespace detail
}  // namespace atomspan
