// Found before the library's file of this name, which is assembly and LLVM intrinsics. It is the
// only one that the executor replaces.
#pragma once

#include <cmath>

#include <atomspan/arch/hip/instructions.hpp>
#include <atomspan/core/narrow_floats.hpp>

namespace executor {

namespace library = atomspan::detail;

/// Shared memory and the comparisons follow the compiler's flag. Doubles never flush.
template <class Float>
Float as_read(Float value, bool flushes) {
  if constexpr (std::is_same_v<Float, float>) {
    if (flushes && in_kernel()) return flushed(value);
  }
  return value;
}

template <class Float>
Float sum(Float a, Float b, bool shared) {
  const bool flushes = !shared || settings().flushes;
  return as_read(as_read(a, flushes) + as_read(b, flushes), flushes);
}

template <class Half>
library::pack<Half, 2> sum(library::pack<Half, 2> a, library::pack<Half, 2> b, bool shared) {
  for (int i = 0; i < 2; ++i) {
    const float left = library::float_from_bits(a.lane[i]);
    const float right = library::float_from_bits(b.lane[i]);
    if constexpr (std::is_same_v<Half, library::binary16>) {
      a.lane[i] = library::binary16_from_bits(left + right);
    } else {
      a.lane[i] = library::brain16_from_bits(shared ? sum(left, right, true) : left + right);
    }
  }
  return a;
}

template <bool Greatest, class Float>
Float extreme(Float stored, Float value) {
#if !defined(__gfx1200__)
  constexpr auto quiet = library::word_t<Float>{1} << (library::fraction_bits<Float> - 1);
  const auto bits = library::to_word(stored);
  if (std::isnan(stored) && (bits & quiet) == 0) return std::bit_cast<Float>(bits | quiet);
#endif
  stored = as_read(stored, settings().flushes);
  value = as_read(value, settings().flushes);
  if (stored == value) return std::signbit(stored) == Greatest ? value : stored;
  return std::isnan(stored) || (Greatest ? value > stored : value < stored) ? value : stored;
}

}  // namespace executor

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

template <thread_scope Scope, class Op, bool Shared, class Number>
Number float_instruction(Number* cell, Number operand) {
  if (Shared != is_shared(cell)) executor::fail("an instruction for the wrong address space");
  const auto change = [operand](word_t<Number> bits) {
    const auto stored = detail::bit_cast<Number>(bits);
    if constexpr (one_of<Op, add_op>) {
      return to_word(executor::sum(stored, operand, Shared));
    } else {
      return to_word(executor::extreme<Op::greatest>(stored, operand));
    }
  };
  return detail::bit_cast<Number>(
      executor::update(executor::pcie::lacks, word_at(cell), builtin_scope<Scope>, change));
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
