// A grid of exact sums in a GPU's memory. runtime/gpu/calls.hpp says why all is internal.
#pragma once

#include <atomspan/exact/store.hpp>
#include <atomspan/runtime/gpu/launch.hpp>
#include <atomspan/runtime/places.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Format, class Pass>
static __global__ void pass_over_sums(cell_words grid, index_t cells, Pass pass) {
  detail::pass_over<Format>(grid, pass, index_t{blockDim.x} * blockIdx.x + threadIdx.x, cells,
                            index_t{blockDim.x} * gridDim.x);
}

namespace {

template <class Format, int Rank, class T = typename Format::number>
class gpu_store final : public exact_store<T, Rank> {
 public:
  gpu_store(const on_gpu& where, index_t cells)
      : stream_(where.stream),
        may_wait_(where.log == nullptr),
        cells_(cells),
        memory_(vendor_runtime::allocate(bytes(word_count<Format>(cells)),
                                         advice_on_size<Format>(cells).c_str())),
        grid_(first_cell<Format>(static_cast<lib::int64_t*>(memory_.data), cells)) {}

  ~gpu_store() override {
    // After a device reset, the address may be the user's.
    if (own_runtime.is_alive(memory_)) static_cast<void>(ATOMSPAN_GPU(Free)(memory_.data));
  }

  lib::int64_t* words() const override { return grid_.address; }

  void clear() const override {
    run(clearing{});
    if (has_marks<Format>)
      ATOMSPAN_GPU_CALL(MemsetAsync, grid_.marks, 0, bytes(mark_count<Format>(cells_)), stream_);
  }

  /// It waits, since MPI knows nothing of streams.
  void settle() const override {
    run(settling{});
    wait();
  }

  /// The host may read any other memory as soon as this returns.
  void round(const rounding_into<T, Rank>& pass) const override {
    const bool on_device =
        detail::check_reachable(pass.out, "round_into", "output", false, stream_);
    run(pass);
    if (!on_device) wait();
  }

 private:
  static std::size_t bytes(index_t words) {
    return static_cast<std::size_t>(words) * sizeof(lib::int64_t);
  }

  template <class Pass>
  void run(const Pass& pass) const {
    if (current_device() != device_ || !own_runtime.is_alive(memory_)) {
      raise<std::invalid_argument>(
          "atomspan: these exact sums were made on another GPU than the current one, or before a "
          "device reset");
    }
    detail::launch_over(cells_, pass_over_sums<Format, Pass>, stream_, grid_, cells_, pass);
  }

  void wait() const {
    if (!may_wait_ || is_capturing(stream_)) return;
    const beside_captures apart;
    ATOMSPAN_GPU_CALL(StreamSynchronize, stream_);
  }

  int device_ = current_device();
  gpu_stream stream_;
  bool may_wait_;
  index_t cells_;
  gpu_allocation memory_;
  cell_words grid_;
};

}  // namespace
}  // namespace ATOMSPAN_NAMESPACE::detail
