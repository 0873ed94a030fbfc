// Index faults that a program survives.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <cstdint>

#include <atomspan/atomic_span.hpp>
#include <atomspan/runtime/interface.hpp>
#include <atomspan/views/watched.hpp>
#if ATOMSPAN_HAS_GPU
#include <atomspan/runtime/gpu/vendor_runtime.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

/// The type of `log.watch(span)`.
template <span_like Span>
using watched_span = typename detail::watched_of<Span>::type;

/// Collects the faults of the views it watches, in kernels and on the host.
///
/// It serves the GPU that was current when it first met GPU code, and must outlive the use of its
/// views. Every member but `watch` first waits for that GPU. Host threads must have finished too.
/// After a device reset, watch again.
class fault_log {
 public:
  fault_log();
  fault_log(const fault_log&) = delete;
  fault_log& operator=(const fault_log&) = delete;

  /// Prints any faults that were never checked or cleared.
  ~fault_log();

  /// The same span or atomic view, except that a fault is logged here: the update is dropped, and
  /// a read gives `T{}`.
  template <class T, class Layout, bounds Bounds, class Elements, class Faults>
  auto watch(const detail::view<T, Layout, Bounds, Elements, Faults>& view) {
    return detail::view_access::rebind<Bounds, Elements>(
        view, detail::logged_faults{gpu_record(), &on_host_});
  }

  /// The faults since the log was last emptied.
  std::uint64_t count() const;

  /// If there were faults, empties the log and throws one, as the host would have.
  void check();

  void clear();

 private:
  class gpu_side;

  detail::fault_record* gpu_record();

  detail::fault_record on_host_{};
  gpu_side* gpu_;  // owned; <memory> is slow to include
};

}  // namespace ATOMSPAN_NAMESPACE

#endif
