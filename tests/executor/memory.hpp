// The runtime's allocations: what each really is, and what HIP says of it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace executor {

inline constexpr int the_host = -1;

struct allocation {
  enum class origin { hip, other_process, other_runtime };

  int home;  ///< the GPU that holds it, or `the_host`
  bool fine_grained = false;
  bool managed = false;
  unsigned flags = 0;
  origin from = origin::hip;
  /// Of registered host memory: where the GPU sees it.
  char* mapped = nullptr;

  char* base = nullptr;
  std::size_t size = 0;
  unsigned id = 0;
  int reported_device = 0;
};

/// Of the calling host thread.
int& current_device();

/// Filled with rubbish, unless `kind` has a base already. It then stays the caller's.
void* allocate(std::size_t bytes, allocation kind);
/// False if there is nothing at that base.
bool release(void* base);
void release_all();

std::optional<allocation> find(const void* address);
/// False if there is nothing there.
bool change(const void* address, const std::function<void(allocation&)>& edit);

/// Whether it is fine-grained, or anywhere but on the GPU that runs the kernels.
bool is_beyond_cache(const void* address);

}  // namespace executor
