// The tensors that no framework at hand produces. adoption/arrays.py has real ones.
#include <doctest/doctest.h>

#include <complex>
#include <string>

#include <atomspan/dlpack.hpp>
#include <atomspan/half.hpp>

#include "support/here.hpp"

using namespace atomspan;

namespace {

struct data_type {
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes = 1;
};
constexpr data_type float32{2, 32};

/// With the members of a DLTensor.
struct tensor {
  void* data;
  struct {
    int device_type;
    int device_id;
  } device;
  int ndim;
  data_type dtype;
  const std::int64_t* shape;
  const std::int64_t* strides;
  std::uint64_t byte_offset;
};

struct versioned {
  struct {
    std::uint32_t major, minor;
  } version;
  std::uint64_t flags;
  tensor dl_tensor;
};

struct alignas(16) four_floats {
  float x, y, z, w;
};

alignas(16) float cells[24];
constexpr std::int64_t shape[] = {2, 3};
const tensor matrix{cells, {1, 0}, 2, float32, shape, nullptr, 0};
using dense = device_span<float, 2>;

template <class Span, class Error = std::invalid_argument>
std::string refusal(const auto& where, const auto& given) {
  try {
    from_dlpack<Span>(where, given);
  } catch (const Error& error) {
    return std::string(error.what()).substr(std::string("atomspan: ").size());
  }
  return "";
}

template <class T>
bool takes(data_type type) {
  tensor given = matrix;
  given.dtype = type;
  return refusal<device_span<T, 2>>(on_host, given).empty();
}

}  // namespace

TEST_CASE("a tensor without strides is row-major, from its offset on") {
  tensor given = matrix;
  given.byte_offset = 8;
  CHECK(&from_dlpack<dense>(on_host, given)(-1, -1) == cells + 7);
  CHECK(&from_dlpack<strided_span<const float, 2, bounds::clamp>>(on_host, given)(9, 0) ==
        cells + 5);
  given.byte_offset = 2;
  CHECK(refusal<dense>(on_host, given) ==
        "the DLPack tensor is not aligned to the 4 bytes that its elements need");
}

TEST_CASE("a pointer to a tensor will do") {
  versioned managed{{1, 0}, 0, matrix};
  CHECK(from_dlpack<dense>(on_host, &matrix).data() == cells);
  CHECK(from_dlpack<dense>(on_host, &managed).data() == cells);
  CHECK(refusal<dense>(on_host, static_cast<versioned*>(nullptr)) ==
        "the DLPack tensor is a null pointer");
}

TEST_CASE("strides that are never stepped along do not matter") {
  constexpr std::int64_t strides[] = {99, 1};
  constexpr std::int64_t one_row[] = {1, 3};
  constexpr std::int64_t no_column[] = {2, 0};
  CHECK(
      from_dlpack<dense>(on_host, tensor{cells, {1, 0}, 2, float32, one_row, strides, 0}).size() ==
      3);
  CHECK(from_dlpack<dense>(on_host, tensor{nullptr, {1, 0}, 2, float32, no_column, strides, 0})
            .empty());
  CHECK(
      refusal<dense, shape_error>(on_host, tensor{cells, {1, 0}, 2, float32, shape, strides, 0}) ==
      "the DLPack tensor has shape (2, 3) and strides (99, 1), so it is not contiguous; ask for "
      "a strided_span");
}

TEST_CASE("a negative stride may have lost its sign, as CuPy's do") {
  for (const std::int64_t back : {-1LL, (1LL << 62) - 1}) {
    const std::int64_t strides[] = {3, back};
    const tensor given{cells + 2, {1, 0}, 2, float32, shape, strides, 0};
    CHECK(&from_dlpack<strided_span<float, 2>>(on_host, given)(1, 2) == cells + 3);
  }
}

TEST_CASE("a shape that cannot be is refused") {
  constexpr std::int64_t negative[] = {2, -3};
  constexpr std::int64_t huge[] = {1LL << 40, 1LL << 40};
  const auto of = [](const tensor& given) { return refusal<dense, shape_error>(on_host, given); };
  CHECK(of({cells, {1, 0}, 0, float32, nullptr, nullptr, 0}) ==
        "the DLPack tensor has rank 0, but the span has rank 2");
  if (ON_EXECUTOR) return;  // where a span's own faults trap
  CHECK(of({cells, {1, 0}, 2, float32, negative, nullptr, 0}) == "extent -3 of axis 1 is negative");
  CHECK(of({cells, {1, 0}, 2, float32, huge, nullptr, 0}).starts_with("the shape is too large"));
  CHECK(of({nullptr, {1, 0}, 2, float32, shape, nullptr, 4}).ends_with("a null pointer"));
}

TEST_CASE("a type must match in kind, size and lanes") {
  CHECK((takes<long long>({0, 64}) && takes<std::int64_t>({0, 64}) && takes<std::byte>({1, 8})));
  CHECK((takes<half>({2, 16}) && takes<bfloat16>({4, 16}) && takes<bfloat162>({4, 16, 2})));
  CHECK((takes<std::complex<double>>({5, 128}) && takes<four_floats>({2, 32, 4})));
  CHECK_FALSE((takes<int>({1, 32}) || takes<bool>({1, 8}) || takes<half>({4, 16})));
  CHECK_FALSE((takes<float>({2, 32, 4}) || takes<double>({5, 64}) || takes<four_floats>({5, 128})));
  tensor given = matrix;
  given.dtype = {10, 8};
  CHECK(refusal<device_span<four_floats, 2>>(on_host, given) ==
        "the DLPack tensor holds 8 bits of type code 10, but the span is of float32x4");
}

TEST_CASE("a versioned tensor is written only if that reaches the array") {
  using reader = device_span<const float, 2>;
  CHECK(refusal<dense>(on_host, versioned{{1, 9}, 0, matrix}).empty());
  for (const std::uint64_t flag : {1U, 2U}) {
    CHECK(refusal<dense>(on_host, versioned{{1, 0}, flag, matrix}).ends_with("const elements"));
    CHECK(refusal<reader>(on_host, versioned{{1, 0}, flag, matrix}).empty());
  }
  CHECK(refusal<reader>(on_host, versioned{{2, 0}, 0, matrix}) ==
        "the DLPack tensor has version 2, and only 1 is known");
}

TEST_CASE("the memory must be within reach") {
  const auto on = [](const auto& where, int type, int number = 0) {
    tensor given = matrix;
    given.device = {type, number};
    return refusal<dense>(where, given);
  };
  for (const int type : {1, 3, 11, 13}) CHECK(on(on_host, type).empty());
  CHECK(on(on_host, 2, 1) ==
        "the DLPack tensor belongs to CUDA GPU 1, but the span is for the CPU");
  CHECK(on(on_host, 8).starts_with("the DLPack tensor belongs to a device of type 8,"));
#if GPU_BUILD
  constexpr int own = ATOMSPAN_HIP ? 10 : 2;
  constexpr int other = ATOMSPAN_HIP ? 2 : 10;
  for (const int type : {own, own + 1}) CHECK(on(on_gpu{}, type).empty());
  for (const int type : {1, other, other + 1}) CHECK_FALSE(on(on_gpu{}, type).empty());
  CHECK(on(on_gpu{}, own, 5).ends_with("GPU 0"));
#endif
}
