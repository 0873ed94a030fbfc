// How each clang is made to emit AMD's floating instructions.
//
// Before clang 20 the builtins give a loop, or in clang 15 an integer max of a float's bits, so
// LLVM's intrinsics are named directly. Clang 20 removed those, and makes a loop of its builtins
// unless it is promised what only clang 21 has an attribute for. The compiler does not count an
// instruction that is written out, so each of those waits for its own answer.
#pragma once

#include <atomspan/arch/hip/instructions.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

#if defined(__AMDGCN__)

using half_vector = _Float16 __attribute__((ext_vector_type(2)));
using brain_vector = short __attribute__((ext_vector_type(2)));

/// Number as the compiler's builtins know it.
template <class Number>
using machine_t = lib::conditional_t<one_of<Number, pack<binary16, 2>>, half_vector,
                                     lib::conditional_t<is_pack<Number>, brain_vector, Number>>;

#if __clang_major__ < 20
// clang-format off
#define ATOMSPAN_INTRINSIC(name, type, llvm) \
  __attribute__((device)) type name(global_t<type>*, type) __asm("llvm.amdgcn.global.atomic." llvm)
ATOMSPAN_INTRINSIC(global_add, float, "fadd.f32.p1.f32");
ATOMSPAN_INTRINSIC(global_add, double, "fadd.f64.p1.f64");
ATOMSPAN_INTRINSIC(global_add, half_vector, "fadd.v2f16.p1.v2f16");
ATOMSPAN_INTRINSIC(global_add, brain_vector, "fadd.v2bf16.p1");
ATOMSPAN_INTRINSIC(global_min, float, "fmin.f32.p1.f32");
ATOMSPAN_INTRINSIC(global_min, double, "fmin.f64.p1.f64");
ATOMSPAN_INTRINSIC(global_max, float, "fmax.f32.p1.f32");
ATOMSPAN_INTRINSIC(global_max, double, "fmax.f64.p1.f64");
#undef ATOMSPAN_INTRINSIC

// On gfx12 those intrinsics lose the scope.
#define ATOMSPAN_GFX12(name)                                                               \
  asm volatile("global_atomic_" name " %0, %1, %2, off th:TH_ATOMIC_RETURN scope:SCOPE_DEV\n\t" \
               "s_wait_loadcnt 0x0" : "=&v"(previous) : "v"(cell), "v"(value) : "memory")
// clang-format on

template <thread_scope Scope, class Op, class Machine>
ATOMSPAN_DEVICE Machine global_float(global_t<Machine>* cell, Machine value) {
  if constexpr (on<family::rdna4>) {
    Machine previous;
    if constexpr (one_of<Op, fmin_op>) {
      ATOMSPAN_GFX12("min_num_f32");
    } else if constexpr (one_of<Op, fmax_op>) {
      ATOMSPAN_GFX12("max_num_f32");
    } else if constexpr (one_of<Machine, half_vector>) {
      ATOMSPAN_GFX12("pk_add_f16");
    } else if constexpr (one_of<Machine, brain_vector>) {
      ATOMSPAN_GFX12("pk_add_bf16");
    } else {
      ATOMSPAN_GFX12("add_f32");
    }
    return previous;
  } else if constexpr (one_of<Op, add_op>) {
    return global_add(cell, value);
  } else if constexpr (Op::greatest) {
    return global_max(cell, value);
  } else {
    return global_min(cell, value);
  }
}
#undef ATOMSPAN_GFX12
#else
/// AMD's own builtins carry the promise, but RDNA's min and max and gfx908's add have none.
template <class Op, class Float>
ATOMSPAN_DEVICE Float global_float_in_clang_20(global_t<Float>* cell, Float value) {
  constexpr bool wide = one_of<Float, double>;
  if constexpr (on<family::cdna1>) {
    asm volatile("global_atomic_add_f32 %0, %1, off\n\ts_waitcnt vmcnt(0)" ::"v"(cell), "v"(value)
                 : "memory");
    return {};  // it is asked only for an update with no result
  } else if constexpr (one_of<Op, add_op> && wide) {
    return __builtin_amdgcn_global_atomic_fadd_f64(cell, value);
  } else if constexpr (one_of<Op, add_op>) {
    return __builtin_amdgcn_global_atomic_fadd_f32(cell, value);
  } else if constexpr (on<family::cdna2>) {
    return Op::greatest ? __builtin_amdgcn_global_atomic_fmax_f64(cell, value)
                        : __builtin_amdgcn_global_atomic_fmin_f64(cell, value);
  } else {
    // clang-format off
#define ATOMSPAN_RDNA(name)                                                    \
    asm volatile("global_atomic_" name " %0, %1, %2, off glc\n\ts_waitcnt vmcnt(0)" \
                 : "=&v"(previous) : "v"(cell), "v"(value) : "memory")
    // clang-format on
    Float previous;
    if constexpr (Op::greatest && wide) {
      ATOMSPAN_RDNA("fmax_x2");
    } else if constexpr (wide) {
      ATOMSPAN_RDNA("fmin_x2");
    } else if constexpr (Op::greatest) {
      ATOMSPAN_RDNA("fmax");  // gfx11 takes these names too
    } else {
      ATOMSPAN_RDNA("fmin");
    }
#undef ATOMSPAN_RDNA
    return previous;
  }
}

template <thread_scope Scope, class Op, class Machine>
ATOMSPAN_DEVICE Machine global_float(global_t<Machine>* cell, Machine value) {
  if constexpr (one_of<Machine, half_vector>) {
    return __builtin_amdgcn_global_atomic_fadd_v2f16(cell, value);
  } else if constexpr (one_of<Machine, brain_vector>) {
    return __builtin_amdgcn_global_atomic_fadd_v2bf16(cell, value);
  } else if constexpr (__clang_major__ == 20 && !never_drops) {
    return global_float_in_clang_20<Op, Machine>(cell, value);
  } else {
    return builtin_instruction<Scope, Op>(cell, value);
  }
}
#endif

#if __clang_major__ < 19
// clang-format off
#define ATOMSPAN_INTRINSIC(name, type, llvm) \
  __attribute__((device)) type name(shared_t<type>*, type, int, int, bool) __asm("llvm.amdgcn.ds." llvm)
ATOMSPAN_INTRINSIC(shared_min, float, "fmin.f32");
ATOMSPAN_INTRINSIC(shared_min, double, "fmin.f64");
ATOMSPAN_INTRINSIC(shared_max, float, "fmax.f32");
ATOMSPAN_INTRINSIC(shared_max, double, "fmax.f64");
#undef ATOMSPAN_INTRINSIC
// clang-format on
#endif

#if defined(__GFX12__)
#define ATOMSPAN_AWAIT_SHARED "s_wait_dscnt 0x0"
#else
#define ATOMSPAN_AWAIT_SHARED "s_waitcnt lgkmcnt(0)"
#endif

template <thread_scope Scope, class Op, class Machine>
ATOMSPAN_DEVICE Machine shared_float(shared_t<Machine>* cell, Machine value) {
  if constexpr (one_of<Machine, half_vector, brain_vector>) {
    // The builtins for these are seq_cst.
    Machine previous;
    if constexpr (one_of<Machine, half_vector>) {
      asm volatile("ds_pk_add_rtn_f16 %0, %1, %2\n\t" ATOMSPAN_AWAIT_SHARED
                   : "=v"(previous)
                   : "v"(cell), "v"(value)
                   : "memory");
    } else {
      asm volatile("ds_pk_add_rtn_bf16 %0, %1, %2\n\t" ATOMSPAN_AWAIT_SHARED
                   : "=v"(previous)
                   : "v"(cell), "v"(value)
                   : "memory");
    }
    return previous;
#if __clang_major__ < 19
  } else if constexpr (one_of<Op, fmin_op>) {
    return shared_min(cell, value, 0, 0, false);
  } else if constexpr (one_of<Op, fmax_op>) {
    return shared_max(cell, value, 0, 0, false);
#endif
  } else {
    return builtin_instruction<Scope, Op>(cell, value);
  }
}

template <thread_scope Scope, class Op, bool Shared, class Number>
ATOMSPAN_DEVICE Number float_instruction(Number* cell, Number operand) {
  using Machine = machine_t<Number>;
  const auto value = detail::bit_cast<Machine>(operand);
  if constexpr (Shared) {
    return detail::bit_cast<Number>(
        shared_float<Scope, Op, Machine>((shared_t<Machine>*)cell, value));
  } else {
    return detail::bit_cast<Number>(
        global_float<Scope, Op, Machine>((global_t<Machine>*)cell, value));
  }
}

#else
template <thread_scope Scope, class Op, bool Shared, class Number>
Number float_instruction(Number* cell, Number operand);
#endif

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
