// A PyTorch operator for an embedding's backward pass. Each gradient is the exact sum of its terms,
// rounded once, so it has the same bits on every run and for every order of the tokens.
// embedding.py builds and checks it.
#include <ATen/DLConvertor.h>
#include <ATen/Dispatch.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <memory>

#include <atomspan/dlpack.hpp>
#include <atomspan/scatter.hpp>

template <>
inline constexpr bool atomspan::enable_half<c10::Half> = true;
template <>
inline constexpr bool atomspan::enable_bfloat16<c10::BFloat16> = true;

namespace {

using atomspan::bounds;
using atomspan::device_span;
using atomspan::strided_span;

/// A tensor of another type, rank or device is a ValueError in Python.
template <class Span>
Span span_of(const at::Tensor& tensor) {
  const auto release = [](DLManagedTensor* held) { held->deleter(held); };
  const std::unique_ptr<DLManagedTensor, decltype(release)> exported(at::toDLPack(tensor), release);
  return atomspan::from_dlpack<Span>(atomspan::on_gpu{}, *exported);
}

template <class T>
void add_rows(const at::Tensor& table, const at::Tensor& tokens, const at::Tensor& gradient) {
  // Under `drop`, padding is skipped. The forward pass has refused any other id outside the table.
  const auto out = span_of<device_span<T, 2, bounds::drop>>(table);
  const auto ids = span_of<strided_span<const std::int64_t>>(tokens);
  const auto rows = span_of<strided_span<const T, 2>>(gradient);

  // PyTorch reuses this memory only in the stream's order, and keeps it for a captured graph.
  const auto bytes = atomspan::scatter_scratch_bytes(out, ids, rows, atomspan::op::add);
  const at::Tensor scratch = at::empty({bytes}, table.options().dtype(at::kByte));

  // With a log the call does not wait, and so can be captured. Nothing is logged under `drop`.
  static atomspan::fault_log log;
  const atomspan::on_gpu where{c10::cuda::getCurrentCUDAStream(), log};
  atomspan::scatter_add(where.with_scratch(span_of<device_span<std::byte>>(scratch)), out, ids,
                        rows);
}

/// `gradient` has a row for each of the `tokens`, of which a negative one is padding.
at::Tensor embedding_backward(const at::Tensor& gradient, const at::Tensor& tokens,
                              std::int64_t vocabulary) {
  const c10::cuda::CUDAGuard current(gradient.device());
  const at::Tensor table = at::zeros({vocabulary, gradient.size(-1)}, gradient.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, gradient.scalar_type(), "embedding",
                                  [&] { add_rows<scalar_t>(table, tokens, gradient); });
  return table;
}

}  // namespace

TORCH_LIBRARY(atomspan_example, library) {
  library.def("embedding_backward(Tensor gradient, Tensor tokens, int vocabulary) -> Tensor");
  library.impl("embedding_backward", c10::DispatchKey::CUDA, &embedding_backward);
}
