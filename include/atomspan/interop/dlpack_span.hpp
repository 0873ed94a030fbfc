// Checks a DLPack tensor against the span that is to stand for it.
#pragma once

#include <stdexcept>
#include <string>

#include <atomspan/core/errors.hpp>
#include <atomspan/interop/dlpack_format.hpp>
#include <atomspan/span/shape_text.hpp>
#include <atomspan/span/spans.hpp>

namespace ATOMSPAN_NAMESPACE::detail::dlpack {

template <class Error = std::invalid_argument>
[[noreturn]] void refuse(const std::string& reason) {
  raise<Error>(("atomspan: the DLPack tensor " + reason).c_str());
}

/// The `DLTensor` in it. Only a versioned tensor says whether it may be written.
template <any_tensor Tensor>
const auto& unwrapped(const Tensor& tensor, [[maybe_unused]] bool writes) {
  if constexpr (requires { tensor.version.major; }) {
    // Another major version may lay out all the rest differently.
    if (tensor.version.major != major_version)
      refuse("has version " + std::to_string(tensor.version.major) + ", and only 1 is known");
    if (writes && (tensor.flags & read_only_flag) != 0)
      refuse("is read-only; ask for a span of const elements");
    if (writes && (tensor.flags & copied_flag) != 0) {
      refuse(
          "is a copy, so updates would not reach the array; export it with copy=False, or ask for "
          "a span of const elements");
    }
  }
  if constexpr (lib::is_pointer_v<Tensor>) {
    if (tensor == nullptr) refuse("is a null pointer");
    return dlpack::unwrapped(*tensor, writes);
  } else if constexpr (managed_tensor<Tensor>) {
    return tensor.dl_tensor;
  } else {
    return tensor;
  }
}

/// Producers give any stride to an axis that is never stepped along.
template <int Rank>
bool is_row_major(const strided<Rank>& layout) {
  const per_axis<Rank> dense = row_major<Rank>{layout.extents}.strides();
  bool same = true;
  for (int axis = 0; axis < Rank; ++axis)
    same = same && (layout.extents[axis] == 1 || layout.steps[axis] == dense[axis]);
  return same || layout.extents.product() == 0;
}

/// CuPy 14.2 divides a negative stride in bytes by the size of T as an unsigned number. No real
/// stride is so large, so this undoes that.
template <class T>
index_t with_its_sign(index_t stride) {
  lib::uint64_t bytes = 0;
  if (stride < 0 || __builtin_mul_overflow(stride, sizeof(T), &bytes)) return stride;
  return static_cast<index_t>(bytes) / index_t{sizeof(T)};
}

template <class T, int Rank, bare_tensor Tensor>
strided_span<T, Rank> strided_span_of(const Tensor& tensor) {
  using Value = lib::remove_cv_t<T>;
  const data_type type{number_kind{tensor.dtype.code}, tensor.dtype.bits, tensor.dtype.lanes};
  if (!holds<Value>(type))
    refuse("holds " + type.name() + ", but the span is of " + type_of<Value>().name());
  if (tensor.ndim != Rank) {
    refuse<shape_error>("has rank " + std::to_string(tensor.ndim) + ", but the span has rank " +
                        std::to_string(Rank));
  }
  strided<Rank> layout;
  for (int axis = 0; axis < Rank; ++axis) layout.extents[axis] = tensor.shape[axis];
  check_extents(layout.extents, most_elements<T>, fatal_faults{});
  // Before DLPack 1.2, a row-major tensor need have no strides.
  layout.steps = row_major<Rank>{layout.extents}.strides();
  for (int axis = 0; axis < Rank && tensor.strides != nullptr; ++axis)
    layout.steps[axis] = with_its_sign<T>(tensor.strides[axis]);

  void* const first =
      tensor.data == nullptr ? nullptr : static_cast<char*>(tensor.data) + tensor.byte_offset;
  if (layout.extents.product() != 0 && misalignment(first, alignof(T)) != 0)
    refuse("is not aligned to the " + std::to_string(alignof(T)) + " bytes that its elements need");
  return {static_cast<T*>(first), layout.extents, layout.steps};
}

/// `user` is the CPU or the GPU that will use the span.
template <class Span, any_tensor Tensor>
Span span_of(const Tensor& given, device user) {
  using T = typename Span::element_type;
  constexpr int rank = Span::rank;
  constexpr bool has_type = element<typename Span::value_type>;
  static_assert(has_type,
                "atomspan: DLPack has no type for this span's elements; use bool or a number type, "
                "and for a 16-bit float include <atomspan/half.hpp> or specialise "
                "atomspan::enable_half<T> or atomspan::enable_bfloat16<T>");
  if constexpr (has_type) {
    const auto& tensor = dlpack::unwrapped(given, !lib::is_const_v<T>);
    const device home{device_kind{static_cast<int>(tensor.device.device_type)},
                      tensor.device.device_id};
    if (!user.reaches(home))
      refuse("belongs to " + home.name() + ", but the span is for " + user.name());

    const strided_span<T, rank> span = dlpack::strided_span_of<T, rank>(tensor);
    const strided<rank>& layout = view_access::layout(span);
    if constexpr (one_of<lib::remove_cvref_t<decltype(view_access::layout(Span()))>,
                         strided<rank>>) {
      return view_access::make<Span>(span.data(), layout);
    } else {
      if (!is_row_major(layout)) {
        refuse<shape_error>("has shape " + shape_text(layout.extents.value) + " and strides " +
                            shape_text(layout.steps.value) +
                            ", so it is not contiguous; ask for a strided_span");
      }
      return view_access::make<Span>(span.data(), row_major<rank>{layout.extents});
    }
  } else {
    return {};
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail::dlpack
