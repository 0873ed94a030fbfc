// What each AMD target can do. An unlisted one gets only what all of them have.
#pragma once

#include <atomspan/core/memory_model.hpp>
#include <atomspan/core/operations.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

enum class family { other, cdna1, cdna2, cdna3, rdna2, rdna3, rdna4 };

#if defined(__gfx908__)
inline constexpr family chip = family::cdna1;
#elif defined(__gfx90a__)
inline constexpr family chip = family::cdna2;
#elif defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__)
inline constexpr family chip = family::cdna3;
#elif defined(__gfx1030__) || defined(__gfx1031__) || defined(__gfx1032__) || \
    defined(__gfx1033__) || defined(__gfx1034__) || defined(__gfx1035__) ||   \
    defined(__gfx1036__) || defined(__gfx10_3_generic__)
inline constexpr family chip = family::rdna2;
#elif defined(__gfx1100__) || defined(__gfx1101__) || defined(__gfx1102__) || \
    defined(__gfx1103__) || defined(__gfx1150__) || defined(__gfx1151__) ||   \
    defined(__gfx1152__) || defined(__gfx1153__) || defined(__gfx1154__) ||   \
    defined(__gfx11_generic__)
inline constexpr family chip = family::rdna3;
#elif defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx12_generic__)
inline constexpr family chip = family::rdna4;
#else
inline constexpr family chip = family::other;
#endif

template <family... Families>
inline constexpr bool on = ((chip == Families) || ...);

/// PCIe carries only integer add, swap and compare-and-swap. These targets do any other operation
/// at device scope instead, and on fine-grained memory too; the rest silently do nothing.
inline constexpr bool never_drops = on<family::cdna3, family::rdna4>;

template <class Op, class Number>
concept word_instruction = integer<Number> && (sizeof(Number) == 4 || sizeof(Number) == 8) &&
                           (one_of<Op, add_op, exchange_op> || bitwise<Op> || extremum<Op> ||
                            (unsigned_integer<Number> && one_of<Op, increment_op, decrement_op>));

// gfx908's adds give no result, and clang 15 crashes on gfx1100's that does. From clang 20,
// nothing reaches gfx908's paired add.
template <class Number, result Result>
inline constexpr bool global_add_instruction = false;
template <result Result>
inline constexpr bool global_add_instruction<float, Result> =
    on<family::cdna2, family::cdna3, family::rdna4> ||
    (on<family::rdna3> && __clang_major__ > 15) ||
    (on<family::cdna1, family::rdna3> && Result == result::unused);
template <result Result>
inline constexpr bool global_add_instruction<double, Result> = on<family::cdna2, family::cdna3>;
template <result Result>
inline constexpr bool global_add_instruction<pack<binary16, 2>, Result> =
    on<family::cdna2, family::cdna3, family::rdna4> ||
    (on<family::cdna1> && Result == result::unused && __clang_major__ < 20);
template <result Result>
inline constexpr bool global_add_instruction<pack<brain16, 2>, Result> =
    on<family::cdna3, family::rdna4>;

template <class Op, class Number, result Result>
inline constexpr bool global_float_instruction =
    (one_of<Op, add_op> && global_add_instruction<Number, Result>) ||
    (one_of<Op, fmin_op, fmax_op> &&
     ((one_of<Number, float> && on<family::rdna2, family::rdna3, family::rdna4>) ||
      (one_of<Number, double> && on<family::cdna2, family::cdna3, family::rdna2>)));

template <class Op, class Number>
inline constexpr bool shared_float_instruction =
    (one_of<Op, fmin_op, fmax_op> && one_of<Number, float, double>) ||
    (one_of<Op, add_op> &&
     (one_of<Number, float> || (one_of<Number, double> && on<family::cdna2, family::cdna3>) ||
      (one_of<Number, pack<binary16, 2>, pack<brain16, 2>> && on<family::cdna3, family::rdna4>)));

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
