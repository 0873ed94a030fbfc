// Random numbers by position, so that the host and a kernel draw the same ones.
#pragma once

#include <cstdint>

#include <atomspan/core/config.hpp>

namespace bench {

ATOMSPAN_FUNCTION std::uint64_t random_bits(std::int64_t position, std::uint64_t stream) {
  std::uint64_t bits = static_cast<std::uint64_t>(position) * 0x9e3779b97f4a7c15U + stream;
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
  return bits ^ (bits >> 32);
}

/// In [0, 1).
ATOMSPAN_FUNCTION double random_fraction(std::int64_t position, std::uint64_t stream) {
  return static_cast<double>(random_bits(position, stream) >> 11) * 0x1p-53;
}

}  // namespace bench
