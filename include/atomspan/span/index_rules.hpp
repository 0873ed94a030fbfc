// The one rule that turns an index into a position on an axis, for every access path.
#pragma once

#include <atomspan/core/bits.hpp>
#include <atomspan/core/fault.hpp>

namespace ATOMSPAN_NAMESPACE {

using index_t = detail::lib::int64_t;

/// What an index outside 0 <= i < n means. On an empty axis no index is valid.
enum class bounds {
  wraparound,  ///< NumPy: -n <= i < n, and -1 is the last; anything else is a fault
  strict,      ///< a fault
  periodic,    ///< i mod n, never negative
  clamp,       ///< the nearest end
  unchecked,   ///< the bare pointer arithmetic
  drop,        ///< no fault: an update is dropped, and a read gives T{}
};

namespace detail {

inline constexpr index_t largest_index = 0x7fffffffffffffff;
inline constexpr index_t smallest_index = -largest_index - 1;

template <class Index>
concept fits_index =
    integer<Index> && (sizeof(Index) < 8 || (sizeof(Index) == 8 && signed_integer<Index>));

namespace exposed {
/// An index too wide for index_t whose value is meant.
template <integer Index>
struct meant_index {
  Index value;
};
}  // namespace exposed

template <class Index>
inline constexpr bool is_meant_index = false;
template <class Index>
inline constexpr bool is_meant_index<meant_index<Index>> = true;

/// HIP 5's `threadIdx.x` and its kin are empty objects that convert to an integer.
template <class Index>
concept integer_proxy =
    lib::is_empty_v<Index> && requires(const Index& index) { requires integer<decltype(+index)>; };

template <class Index>
concept index_like = integer<Index> || is_meant_index<Index> || integer_proxy<Index>;

template <index_like Index>
ATOMSPAN_FUNCTION constexpr auto value_of(Index index) {
  if constexpr (integer<Index>) {
    return index;
  } else if constexpr (integer_proxy<Index>) {
    return +index;
  } else {
    return index.value;
  }
}

template <integer Index>
ATOMSPAN_FUNCTION constexpr bool below_zero(Index value) {
  if constexpr (signed_integer<Index>) {
    return value < 0;
  } else {
    return false;
  }
}

/// The nearest index_t. No extent reaches either limit's far side, so the verdict is the same.
template <integer Index>
ATOMSPAN_FUNCTION constexpr index_t saturated(Index value) {
  if constexpr (!fits_index<Index>) {
    if (value > static_cast<Index>(largest_index)) return largest_index;
    if (below_zero(value) && value < static_cast<Index>(smallest_index)) return smallest_index;
  }
  return static_cast<index_t>(value);
}

/// 0 <= index < extent
template <integer Index>
ATOMSPAN_FUNCTION constexpr bool within(Index index, index_t extent) {
  using wide = lib::conditional_t<(sizeof(Index) > 8), word_t<Index>, lib::uint64_t>;
  return static_cast<wide>(index) < static_cast<wide>(extent);
}

/// index % extent, for an index whose magnitude exceeds the extent.
template <integer Index>
ATOMSPAN_FUNCTION constexpr index_t remainder_of(Index index, index_t extent) {
  if constexpr (sizeof(Index) <= 8) {
    // The extent fits the index's width, then, and a narrow division is much the faster.
    return static_cast<index_t>(+index % static_cast<decltype(+index)>(extent));
  } else {
    // Bit by bit, since AMD's older compilers cannot divide 128-bit integers.
    const auto bits = static_cast<word_t<Index>>(index);
    const auto magnitude = below_zero(index) ? 0 - bits : bits;
    const auto divisor = static_cast<lib::uint64_t>(extent);
    lib::uint64_t rest = 0;
    for (int bit = 127; bit >= 0; --bit) {
      rest = 2 * rest + static_cast<lib::uint64_t>(magnitude >> bit & 1U);
      if (rest >= divisor) rest -= divisor;
    }
    return below_zero(index) ? -static_cast<index_t>(rest) : static_cast<index_t>(rest);
  }
}

/// index mod extent, or rubbish if that is 0. It divides only beyond one period from the range, and
/// never by a power of two.
template <integer Index>
ATOMSPAN_RARE_FUNCTION constexpr index_t wrapped(Index index, index_t extent) {
  if ((extent & (extent - 1)) == 0) return static_cast<index_t>(index) & (extent - 1);
  index_t near = saturated(index);
  if (near < 0) {
    near += extent;
  } else if (near >= extent) {
    near -= extent;
  }
  if (within(near, extent) && (fits_index<Index> || static_cast<Index>(saturated(index)) == index))
      [[likely]] {
    return near;
  }
  const index_t rest = remainder_of(index, extent);
  return rest < 0 ? rest + extent : rest;
}

struct axis_position {
  index_t at;
  bool valid;
};

template <bounds Bounds, index_like Index>
ATOMSPAN_FUNCTION constexpr axis_position resolve(Index given, index_t extent) {
  static_assert((Bounds != bounds::periodic && Bounds != bounds::clamp) || is_meant_index<Index> ||
                    signed_integer<decltype(detail::value_of(given))>,
                "atomspan: periodic and clamp take no unsigned index, since one below zero has "
                "already wrapped; compute it signed, or write as_index(i) if the value is meant");
  const auto index = detail::value_of(given);
  if constexpr (Bounds == bounds::unchecked) {
    return {static_cast<index_t>(index), true};
  } else if constexpr (Bounds == bounds::periodic) {
    return {wrapped(index, extent), extent > 0};
  } else if constexpr (Bounds == bounds::clamp) {
    const index_t at = saturated(index);
    return {at < 0 ? 0 : (at < extent ? at : extent - 1), extent > 0};
  } else if constexpr (Bounds == bounds::wraparound &&
                       signed_integer<decltype(detail::value_of(given))>) {
    const index_t at = saturated(index) + (index < 0 ? extent : 0);
    return {at, within(at, extent)};
  } else {
    return {static_cast<index_t>(index), within(index, extent)};
  }
}

template <index_like Index>
ATOMSPAN_FUNCTION constexpr fault index_fault(Index given, int axis, index_t extent) {
  const auto index = detail::value_of(given);
  using Value = decltype(detail::value_of(given));
  const auto bits = static_cast<long long>(index);
  if ((fits_index<Value> || below_zero(index)) && static_cast<Value>(bits) == index) {
    return {fault_kind::index, axis, bits, extent};
  }
  if (!below_zero(index) && static_cast<Value>(static_cast<unsigned long long>(index)) == index) {
    return {fault_kind::unsigned_index, axis, bits, extent};
  }
  return {fault_kind::huge_index, axis, 64, extent};
}

}  // namespace detail

/// Says that an unsigned value, a hash say, is meant as it is, so `periodic` and `clamp` take it.
template <detail::index_like Index>
ATOMSPAN_FUNCTION constexpr auto as_index(Index given) {
  using Value = decltype(detail::value_of(given));
  if constexpr (detail::fits_index<Value>) {
    return static_cast<index_t>(detail::value_of(given));
  } else {
    return detail::meant_index<Value>{detail::value_of(given)};
  }
}

}  // namespace ATOMSPAN_NAMESPACE
