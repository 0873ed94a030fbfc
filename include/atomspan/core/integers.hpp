// Integer types by size and signedness. The standard traits miss __int128 in strict mode.
#pragma once

#include <atomspan/core/traits.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <lib::size_t Size>
struct integers_of_size {};

template <class Signed, class Unsigned>
struct integer_pair {
  using signed_type = Signed;
  using unsigned_type = Unsigned;
};

// These are the spellings that the vendors' intrinsics take.
template <>
struct integers_of_size<1> : integer_pair<signed char, unsigned char> {};
template <>
struct integers_of_size<2> : integer_pair<short, unsigned short> {};
template <>
struct integers_of_size<4> : integer_pair<int, unsigned> {};
template <>
struct integers_of_size<8> : integer_pair<long long, unsigned long long> {};

// NVRTC has 128-bit integers only on request.
#if defined(__SIZEOF_INT128__) || defined(__CUDACC_RTC_INT128__)
template <>
struct integers_of_size<16> : integer_pair<__int128_t, __uint128_t> {};
#endif

/// The unsigned integer that holds T's bits.
template <class T>
using word_t = typename integers_of_size<sizeof(T)>::unsigned_type;

template <class T>
using signed_word_t = typename integers_of_size<sizeof(T)>::signed_type;

/// Any integer type but bool.
template <class T>
concept integer = (lib::is_integral_v<T> && !lib::is_same_v<T, bool>) ||
                  lib::is_same_v<T, word_t<T>> || lib::is_same_v<T, signed_word_t<T>>;

template <class T>
concept signed_integer = integer<T> && (static_cast<T>(-1) < static_cast<T>(1));

template <class T>
concept unsigned_integer = integer<T> && !signed_integer<T>;

}  // namespace ATOMSPAN_NAMESPACE::detail
