// An integer of three words, which pass between lanes faster than the four of a built-in type.
#pragma once

#include <atomspan/core/bits.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct int96 {
  ATOMSPAN_FUNCTION static int96 of(lib::int64_t upper, unsigned lower) {
    return {lower, static_cast<unsigned>(upper), static_cast<unsigned>(upper >> 32)};
  }
  ATOMSPAN_FUNCTION lib::uint64_t lower() const { return lib::uint64_t{middle} << 32 | low; }
  ATOMSPAN_FUNCTION lib::int64_t upper() const {
    return static_cast<lib::int64_t>(lib::uint64_t{high} << 32 | middle);
  }

  unsigned low;
  unsigned middle;
  unsigned high;
};

ATOMSPAN_FUNCTION int96 sum_of(int96 a, int96 b) {
  const lib::uint64_t lower = a.lower() + b.lower();
  return {static_cast<unsigned>(lower), static_cast<unsigned>(lower >> 32),
          a.high + b.high + (lower < a.lower() ? 1U : 0U)};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
