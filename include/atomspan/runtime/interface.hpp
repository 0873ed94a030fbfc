// The vendor's runtime, as the compiled part of the library sees it.
//
// src/ is plain C++ and links to no vendor, so one build serves CPU, CUDA and HIP programs alike.
// Any file that a GPU compiler builds with fault_log.hpp or memory.hpp supplies the runtime, be it
// in the program or in a shared library.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>

#include <atomspan/runtime/memory_facts.hpp>

namespace ATOMSPAN_NAMESPACE {

/// A call to the CUDA or HIP runtime failed. The message names the call.
class gpu_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// A device reset frees it, and its address may then be the user's. The id tells them apart.
struct gpu_allocation {
  void* data = nullptr;
  unsigned long long id = 0;
};

/// The memory pool of one device's scratch.
struct kept_pool {
  void* pool = nullptr;
  gpu_allocation witness;  // goes with a device reset
};

/// The pool that all files share, after one thread at a time has had `prepare` make or renew it.
void* prepared_pool(int device, void (*prepare)(int device, kept_pool& kept));

class gpu_runtime {
 public:
  /// Empty on a machine without a GPU.
  virtual std::optional<int> find_device() const = 0;
  virtual void use_device(int device) const = 0;
  /// Zeroed. It disturbs no graph capture.
  virtual gpu_allocation allocate(std::size_t bytes) const = 0;
  virtual bool is_alive(const gpu_allocation& allocation) const = 0;
  virtual void release(void* data) const = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;
  virtual void synchronize() const = 0;
  virtual memory_facts describe(const void* pointer) const = 0;

 protected:
  ~gpu_runtime() = default;
};

/// The caller's own, or else that of any loaded library, which then stays loaded. Null if none.
const gpu_runtime* find_gpu_runtime();

// Exported whatever the default visibility. Being a function, it is ready before any static
// initialiser runs.
#define ATOMSPAN_RUNTIME_SYMBOL ATOMSPAN_VERSIONED(atomspan_gpu_runtime_v)
extern "C" [[gnu::weak, gnu::visibility("default")]] const gpu_runtime* ATOMSPAN_RUNTIME_SYMBOL();

}  // namespace detail
}  // namespace ATOMSPAN_NAMESPACE
