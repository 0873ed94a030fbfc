// DLPack's structures and numbers. They are known by their form, since each framework ships its own
// copy of dlpack.h, of its own version and under its own path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <atomspan/atomic/concepts.hpp>

namespace ATOMSPAN_NAMESPACE::detail::dlpack {

/// A `DLTensor`.
template <class Tensor>
concept bare_tensor = requires(const Tensor& tensor) {
  tensor.device.device_type;
  tensor.dtype.lanes;
  tensor.byte_offset;
};

/// A `DLManagedTensor` or a `DLManagedTensorVersioned`.
template <class Tensor>
concept managed_tensor = bare_tensor<decltype(Tensor::dl_tensor)>;

/// Any of the three, or a pointer to one.
template <class Tensor>
concept any_tensor =
    bare_tensor<lib::remove_pointer_t<Tensor>> || managed_tensor<lib::remove_pointer_t<Tensor>>;

// These three are of a `DLManagedTensorVersioned`.
inline constexpr std::uint32_t major_version = 1;
inline constexpr std::uint64_t read_only_flag = 1;
inline constexpr std::uint64_t copied_flag = 2;

/// `DLDeviceType`
enum class device_kind : int {
  cpu = 1,
  cuda = 2,
  cuda_pinned = 3,
  rocm = 10,
  rocm_pinned = 11,
  cuda_managed = 13,
};

struct device {
  /// Whether this CPU or GPU can use the memory of `home`.
  bool reaches(device home) const {
    using enum device_kind;
    if (home.kind == cuda_pinned || home.kind == cuda_managed) return kind != rocm;
    if (home.kind == rocm_pinned) return kind != cuda;
    return home.kind == kind && (kind == cpu || home.number == number);
  }

  std::string name() const {
    using enum device_kind;
    if (kind == cpu) return "the CPU";
    if (kind == cuda) return "CUDA GPU " + std::to_string(number);
    if (kind == rocm) return "ROCm GPU " + std::to_string(number);
    if (kind == cuda_pinned) return "CUDA's pinned memory";
    if (kind == rocm_pinned) return "ROCm's pinned memory";
    if (kind == cuda_managed) return "CUDA's managed memory";
    return "a device of type " + std::to_string(static_cast<int>(kind));
  }

  device_kind kind;
  int number = 0;
};

/// `DLDataTypeCode`
enum class number_kind : int {
  signed_integer = 0,
  unsigned_integer = 1,
  floating = 2,
  brain = 4,
  complex = 5,
  boolean = 6,
};

struct data_type {
  bool operator==(const data_type&) const = default;

  /// As NumPy spells it, and "float32x4" for a vector.
  std::string name() const {
    using enum number_kind;
    const std::string size = std::to_string(bits);
    std::string text = size + " bits of type code " + std::to_string(static_cast<int>(kind));
    if (kind == signed_integer) text = "int" + size;
    if (kind == unsigned_integer) text = "uint" + size;
    if (kind == floating) text = "float" + size;
    if (kind == brain) text = "bfloat" + size;
    if (kind == complex) text = "complex" + size;
    if (kind == boolean && bits == 8) text = "bool";
    return lanes == 1 ? text : text + "x" + std::to_string(lanes);
  }

  number_kind kind;
  int bits;
  int lanes = 1;
};

template <class T>
concept element = integer<T> || floating<T> || packed<T> || one_of<T, bool, std::byte>;

template <element T>
constexpr data_type type_of() {
  constexpr int bits = 8 * int{sizeof(T)};
  if constexpr (complex_like<T>) {
    return {number_kind::complex, bits};
  } else if constexpr (packed<T>) {
    using lane = lib::remove_cvref_t<decltype(number_t<T>{}.lane[0])>;
    return {type_of<lane>().kind, type_of<lane>().bits, number_t<T>::lanes};
  } else if constexpr (floating<T>) {
    return {one_of<format_t<T>, brain16> ? number_kind::brain : number_kind::floating, bits};
  } else if constexpr (one_of<T, bool>) {
    return {number_kind::boolean, bits};
  } else {
    return {signed_integer<T> ? number_kind::signed_integer : number_kind::unsigned_integer, bits};
  }
}

/// Whether a T is an element of that type. A pair also serves for a complex number, since the
/// vendors' complex types are their `float2` and `double2`.
template <element T>
constexpr bool holds(data_type given) {
  constexpr data_type own = type_of<T>();
  return given == own || (own.lanes == 2 && own.kind == number_kind::floating &&
                          given == data_type{number_kind::complex, 2 * own.bits});
}

}  // namespace ATOMSPAN_NAMESPACE::detail::dlpack
