// Asks what atomics can do in a piece of memory on this machine. Host side.
#pragma once

#include <optional>
#include <string>

#include <atomspan/detail/memory_model.hpp>
#include ATOMSPAN_PLATFORM_HEADER(runtime.hpp)

namespace ATOMSPAN_NAMESPACE {

struct memory_report {
  memory_kind kind;
  /// The widest scope at which the current GPU's atomics work there; empty if they work at none.
  std::optional<thread_scope> widest_scope;
  /// Whether `assume::device_memory` is true of it.
  bool device_memory;
  /// Why, in words.
  std::string reason;
};

/// Throws `gpu_error` if the runtime fails, and `std::invalid_argument` for a null pointer.
memory_report inspect_memory(const void* pointer);

namespace detail {
memory_report judge_memory(const memory_facts& facts);

/// Whether the host has memory there. Any address is safe to ask about.
bool host_can_read(const void* address);
}  // namespace detail

}  // namespace ATOMSPAN_NAMESPACE
