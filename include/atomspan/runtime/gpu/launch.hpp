// Starting the library's kernels on a user's memory. calls.hpp says why all is static.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <atomspan/runtime/gpu/vendor_runtime.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// A stream, and whether a kernel may be started there before the last one ends.
struct launch_place {
  launch_place(gpu_stream given, bool early = false) : stream(given), is_early(early) {}

  gpu_stream stream;
  bool is_early;
};

template <class... Parameters>
static void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                   std::size_t shared_bytes, launch_place where,
                   std::type_identity_t<Parameters>... arguments) {
  void* pointers[] = {__builtin_addressof(arguments)...};
  const auto* const entry = reinterpret_cast<const void*>(kernel);
  allow_shared_bytes(entry, shared_bytes);
  if (where.is_early &&
      try_launch_early(entry, blocks, threads, pointers, shared_bytes, where.stream))
    return;
  ATOMSPAN_GPU_CALL(LaunchKernel, entry, dim3(blocks), dim3(threads), pointers, shared_bytes,
                    where.stream);
}

/// For a kernel that strides over `total` items.
template <class... Parameters>
static void launch_over(std::int64_t total, void (*kernel)(Parameters...), launch_place where,
                        std::type_identity_t<Parameters>... arguments) {
  constexpr unsigned threads = 256;
  const std::int64_t blocks =
      std::min<std::int64_t>(total / threads + 1, 8 * std::int64_t{multiprocessor_count()});
  detail::launch(kernel, static_cast<unsigned>(blocks), threads, 0, where, arguments...);
}

/// Throws unless a kernel can use the span. Returns whether it is ordinary device memory.
template <class Span>
static bool check_reachable(const Span& span, const char* call, const char* name,
                            bool needs_atomics, gpu_stream stream) {
  const void* const data = span.data();
  if (span.empty() || is_ordinary_device_memory(data)) return true;
  const memory_facts facts = describe_memory(data);
  // The runtime knows nothing of a graph's own memory until that graph is launched.
  if (facts.kind == memory_kind::pageable && is_capturing(stream) && !host_can_read(data)) {
    return false;
  }
  const memory_report report = judge_memory(facts);
  if (needs_atomics ? !report.widest_scope : !facts.reachable) {
    raise<std::invalid_argument>((std::string("atomspan: ") + call + " on the GPU cannot use its " +
                                  name + ": " + report.reason)
                                     .c_str());
  }
  return false;
}

}  // namespace ATOMSPAN_NAMESPACE::detail
