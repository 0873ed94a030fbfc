// A user's library that takes any framework's arrays, with PyTorch's copy of DLPack and its halves.
#include <ATen/dlpack.h>
#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

#include <complex>
#include <string>
#include <string_view>

#include <atomspan/dlpack.hpp>
#include <atomspan/scatter.hpp>

template <>
inline constexpr bool atomspan::enable_half<c10::Half> = true;
template <>
inline constexpr bool atomspan::enable_bfloat16<c10::BFloat16> = true;

using namespace atomspan;

/// What a Python capsule holds.
struct capsule {
  const void* tensor;
  bool is_versioned;
};

namespace {

template <class T>
ATOMSPAN_HOST_DEVICE void add_row(device_span<T, 2> out, strided_span<const T, 2> in, index_t row) {
  for (index_t column = 0; column < in.extent(1); ++column) {
    if constexpr (std::is_same_v<T, bool>) {
      if (in(row, column)) relaxed_view(out)(0, column).store(true);
    } else {
      relaxed_view(out)(0, column).store_add(in(row, column));
    }
  }
}

#if defined(__CUDACC__)
using complex64 = float2;
on_gpu here() { return on_gpu{}; }

template <class T>
__global__ void add_rows_kernel(device_span<T, 2> out, strided_span<const T, 2> in) {
  add_row(out, in, threadIdx.x);
}

template <class T>
void add_rows(device_span<T, 2> out, strided_span<const T, 2> in) {
  if (!in.empty()) add_rows_kernel<<<1, static_cast<unsigned>(in.extent(0))>>>(out, in);
  cudaDeviceSynchronize();
}
#else
using complex64 = std::complex<float>;
on_host_t here() { return on_host; }

template <class T>
void add_rows(device_span<T, 2> out, strided_span<const T, 2> in) {
  for (index_t row = 0; row < in.extent(0); ++row) add_row(out, in, row);
}
#endif

template <class Span>
Span span_of(capsule held) {
  if (held.is_versioned)
    return from_dlpack<Span>(here(), *static_cast<const DLManagedTensorVersioned*>(held.tensor));
  return from_dlpack<Span>(here(), *static_cast<const DLManagedTensor*>(held.tensor));
}

template <class T>
void add_as(capsule out, capsule in) {
  const auto sums = span_of<device_span<T, 2>>(out);
  add_rows(sums, span_of<strided_span<const T, 2>>(in));
}

template <class Call>
const char* error_of(const Call& call) {
  static std::string error;
  try {
    call();
    return "";
  } catch (const std::invalid_argument& refusal) {
    return (error = refusal.what()).c_str();
  }
}

}  // namespace

/// Adds every row of `in` to the first of `out`, as elements of that type. Returns any error.
extern "C" const char* sum_rows(const char* type, capsule out, capsule in) {
  return error_of([&, name = std::string_view(type)] {
    if (name == "bool") add_as<bool>(out, in);
    if (name == "uint8") add_as<unsigned char>(out, in);
    if (name == "int32") add_as<int>(out, in);
    if (name == "float16") add_as<c10::Half>(out, in);
    if (name == "bfloat16") add_as<c10::BFloat16>(out, in);
    if (name == "float32") add_as<float>(out, in);
    if (name == "complex64") add_as<complex64>(out, in);
  });
}

extern "C" const char* scatter_ones(capsule out, capsule indices) {
  return error_of([&] {
    scatter_add(here(), span_of<device_span<c10::BFloat16>>(out),
                span_of<device_span<const std::int64_t>>(indices), 1.0F);
  });
}
