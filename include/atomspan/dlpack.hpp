// Spans over the arrays of PyTorch, CuPy, JAX and NumPy, by way of DLPack. Host side.
// docs/adopting.md has the rules.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/interop/dlpack_span.hpp>
#include <atomspan/runtime/places.hpp>
#include <atomspan/span.hpp>

namespace ATOMSPAN_NAMESPACE {

/// The `device_span` or `strided_span` over the elements of a `DLTensor`, a `DLManagedTensor` or a
/// `DLManagedTensorVersioned`, given by reference or by pointer. It copies and owns nothing. It
/// throws `std::invalid_argument` unless the tensor has the span's type, rank and layout, in memory
/// that the host can use.
template <detail::plain_span Span, detail::dlpack::any_tensor Tensor>
Span from_dlpack(on_host_t /*where*/, const Tensor& tensor) {
  return detail::dlpack::span_of<Span>(tensor, {detail::dlpack::device_kind::cpu});
}

#if ATOMSPAN_HAS_GPU
/// The same, in memory that the current GPU can use. runtime/gpu/calls.hpp says why it is static.
template <detail::plain_span Span, detail::dlpack::any_tensor Tensor>
static Span from_dlpack(const on_gpu& /*where*/, const Tensor& tensor) {
  using kind = detail::dlpack::device_kind;
  return detail::dlpack::span_of<Span>(
      tensor, {ATOMSPAN_HIP ? kind::rocm : kind::cuda, detail::current_device()});
}
#endif

}  // namespace ATOMSPAN_NAMESPACE

#endif
