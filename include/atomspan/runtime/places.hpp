// Where a call of the host does its work.
#pragma once

#include <cstddef>
#include <optional>

#include <atomspan/span/spans.hpp>
#if ATOMSPAN_HAS_GPU
#include <atomspan/runtime/gpu/calls.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

class fault_log;

struct on_host_t {};

/// On host threads. A call returns when done, and nothing else may use its output meanwhile.
inline constexpr on_host_t on_host{};

#if ATOMSPAN_HAS_GPU
/// On the current GPU, in a stream's order. With a log, a call only enqueues its work, and may be
/// captured in a graph. Without one, it waits where that is the safe thing.
struct on_gpu {
  explicit on_gpu(detail::gpu_stream on = nullptr) : stream(on) {}
  on_gpu(detail::gpu_stream on, fault_log& faults) : stream(on), log(&faults) {}

  /// A scatter then allocates nothing. The bytes are its own until the stream has run it.
  [[nodiscard]] on_gpu with_scratch(device_span<std::byte> bytes) const {
    on_gpu made = *this;
    made.scratch = bytes;
    return made;
  }

  detail::gpu_stream stream;
  fault_log* log = nullptr;
  std::optional<device_span<std::byte>> scratch;
};
#endif

}  // namespace ATOMSPAN_NAMESPACE
