// Floating arithmetic that --use_fast_math neither flushes nor fuses: it leaves inline PTX alone.
#pragma once

#include <atomspan/core/floats.hpp>
#include <atomspan/core/int96.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

ATOMSPAN_DEVICE float exact_sum(float a, float b) {
  asm("add.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

ATOMSPAN_DEVICE float exact_product(float a, float b) {
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

ATOMSPAN_DEVICE double exact_sum(double a, double b) { return __dadd_rn(a, b); }
ATOMSPAN_DEVICE double exact_product(double a, double b) { return __dmul_rn(a, b); }
ATOMSPAN_DEVICE double exact_fma(double a, double b, double c) { return __fma_rn(a, b, c); }

/// A sum rounded up and down at every step. It is exact if both agree, and are finite.
class enclosed_sum {
 public:
  enclosed_sum() = default;
  ATOMSPAN_DEVICE explicit enclosed_sum(double start) : above_(start), below_(start) {}

  ATOMSPAN_DEVICE void add(double term) {
    above_ = __dadd_ru(above_, term);
    below_ = __dadd_rd(below_, term);
  }
  ATOMSPAN_DEVICE double above() const { return above_; }
  ATOMSPAN_DEVICE double gap() const { return __dadd_rn(above_, -below_); }

 private:
  double above_ = 0;
  double below_ = 0;
};

/// nvcc does not find the carry chain by itself.
ATOMSPAN_DEVICE int96 sum_of(int96 a, int96 b) {
  asm("{add.cc.u32 %0, %3, %6; addc.cc.u32 %1, %4, %7; addc.u32 %2, %5, %8;}"
      : "=r"(a.low), "=r"(a.middle), "=r"(a.high)
      : "r"(a.low), "r"(a.middle), "r"(a.high), "r"(b.low), "r"(b.middle), "r"(b.high));
  return a;
}

ATOMSPAN_DEVICE int leading_zeros(unsigned long long bits) {
  return __clzll(static_cast<long long>(bits));
}

ATOMSPAN_DEVICE double to_double(float value) {
  double wide = 0;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
  return wide;
}

ATOMSPAN_DEVICE float nearest_float(double value) {
  float rounded = 0;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(rounded) : "d"(value));
  return rounded;
}

ATOMSPAN_DEVICE float to_float(binary16 value) {
  float wide = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value.bits));
  return wide;
}

ATOMSPAN_DEVICE binary16 to_binary16(float value) {
  binary16 rounded{};
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(rounded.bits) : "f"(value));
  return rounded;
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
