// A small scatter that takes scratch, and a stream to capture.
#pragma once

#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"

// Each file has its own, as it has its own scatter.
namespace {

struct half_sums {
  /// Adds 8 to the first sum.
  void scatter(const atomspan::on_gpu& where) const {
    atomspan::scatter_add(where, atomspan::device_span(sums.data(), 4),
                          atomspan::device_span(zeros.data(), 8), atomspan::half(1.0F));
  }
  float first() const {
    support::finish_kernels();
    return static_cast<float>(sums.read()[0]);
  }

  support::buffer<atomspan::half> sums{4};
  support::buffer<int> zeros{8};
};

struct own_stream {
  own_stream() {
    support::finish_kernels();  // this stream would not wait for the buffers to be filled
    GPU_CALL(StreamCreateWithFlags, &handle, GPU(StreamNonBlocking));
  }
  own_stream(const own_stream&) = delete;
  own_stream& operator=(const own_stream&) = delete;
  ~own_stream() { static_cast<void>(GPU(StreamDestroy)(handle)); }

  /// Captures what `enqueue` does, and runs it twice. Throws if the capture was broken.
  template <class Enqueue>
  void capture_and_replay(const Enqueue& enqueue) const {
    GPU(Graph_t) graph{};
    GPU(GraphExec_t) replay{};
    GPU_CALL(StreamBeginCapture, handle, GPU(StreamCaptureModeGlobal));
    enqueue();
    GPU_CALL(StreamEndCapture, handle, &graph);
    GPU_CALL(GraphInstantiateWithFlags, &replay, graph, 0);
    GPU_CALL(GraphLaunch, replay, handle);
    GPU_CALL(GraphLaunch, replay, handle);
    support::finish_kernels();
    GPU_CALL(GraphExecDestroy, replay);
    GPU_CALL(GraphDestroy, graph);
  }

  GPU(Stream_t) handle {};
};

}  // namespace
