// The runtime's streams and graphs. The work of all streams runs in one queue, beside the host.
#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "tests/executor/api.hpp"
#include "tests/executor/memory.hpp"
#include "tests/executor/settings.hpp"

namespace executor {

struct graph {
  std::vector<std::function<void()>> work;
  std::vector<std::shared_ptr<void>> memory;
};

struct stream {
  std::unique_ptr<graph> capture;
};

namespace {

std::mutex guard;
std::shared_future<void> newest;
std::atomic<int> captures = 0;
thread_local hipStreamCaptureMode own_mode = hipStreamCaptureModeGlobal;

bool is_capturing(hipStream_t stream) { return stream != nullptr && stream->capture != nullptr; }

}  // namespace

hipError_t enqueue(hipStream_t stream, std::function<void()> work) {
  if (is_capturing(stream)) {
    stream->capture->work.push_back(std::move(work));
    return hipSuccess;
  }
  const std::lock_guard lock(guard);
  newest = std::async(std::launch::async, [before = newest, work = std::move(work)]() mutable {
    if (before.valid()) std::exchange(before, {}).wait();
    std::exchange(work, {})();  // a graph's memory must go now, before a reset reuses its address
  });
  return hipSuccess;
}

hipError_t finish_work() {
  if (captures != 0 && own_mode == hipStreamCaptureModeGlobal) {
    return status(false, hipErrorStreamCaptureUnsupported);
  }
  std::unique_lock lock(guard);
  const std::shared_future<void> last = newest;
  lock.unlock();
  if (last.valid()) last.wait();
  return hipSuccess;
}

hipError_t release_later(hipStream_t stream, void* base) {
  if (!is_capturing(stream)) return enqueue(stream, [base] { release(base); });
  stream->capture->memory.emplace_back(base, release);
  return hipSuccess;
}

hipError_t launch(kernel_launch kernel, hipStream_t stream) {
  const bool fits = kernel.blocks.count() != 0 && kernel.threads.count() != 0 &&
                    kernel.threads.count() <= most_threads && kernel.dynamic_bytes <= shared_bytes;
  if (!fits) return status(false);
  if (current_device() != 0) return status(false, hipErrorNotSupported);
  return enqueue(stream, [kernel = std::move(kernel)] { run_grid(kernel); });
}

}  // namespace executor

using namespace executor;

hipError_t hipStreamCreate(hipStream_t* stream) {
  *stream = new executor::stream;
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
  return hipStreamCreate(stream);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  delete stream;
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return is_capturing(stream) ? status(false, hipErrorStreamCaptureUnsupported) : finish_work();
}

hipError_t hipDeviceSynchronize() { return finish_work(); }

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode /*mode*/) {
  stream->capture = std::make_unique<graph>();
  ++captures;
  return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  *graph = stream->capture.release();
  --captures;
  return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* capture) {
  *capture = is_capturing(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
  return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  std::swap(*mode, own_mode);
  return hipSuccess;
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* replay, hipGraph_t graph,
                                        unsigned /*flags*/) {
  *replay = new executor::graph(*graph);
  return hipSuccess;
}

hipError_t hipGraphLaunch(hipGraphExec_t replay, hipStream_t stream) {
  return enqueue(stream, [copy = *replay] {
    for (const auto& work : copy.work) work();
  });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t replay) { return hipGraphDestroy(replay); }

hipError_t hipGraphDestroy(hipGraph_t graph) {
  delete graph;
  return hipSuccess;
}
