// The keys and values of the scatter benchmarks.
#pragma once

#include <cmath>

#include <atomspan/span.hpp>

#include "benchmarks/random.hpp"

namespace bench {

using atomspan::index_t;

// native.py knows these by number.
enum class pattern : int { uniform, skewed, sorted, sequential, strided, one_key, changing, given };
enum class spread : int { normal, half_zeros, binades, fractions, signs, one };

struct key_source {
  ATOMSPAN_HOST_DEVICE int operator()(index_t i) const {
    pattern now = kind;
    if (kind == pattern::changing) now = i < count / 2 ? pattern::uniform : pattern::skewed;
    const double fraction = random_fraction(i, 1);
    const auto size = static_cast<double>(bins);
    if (now == pattern::uniform) return static_cast<int>(fraction * size);
    if (now == pattern::sorted) return static_cast<int>(i * bins / count);
    if (now == pattern::sequential) return static_cast<int>(i % bins);
    if (now == pattern::strided) return static_cast<int>((i * 1024 + i * 1024 / bins) % bins);
    if (now == pattern::one_key) return static_cast<int>(bins / 2);
    if (now == pattern::given) return given[i];
    // Log-uniform ranks (Zipf, s = 1), spread out by a multiplier coprime to the bins.
    const auto rank = static_cast<index_t>(pow(size + 1, fraction)) - 1;
    return static_cast<int>(rank * 40503 % bins);
  }

  pattern kind;
  index_t count;
  index_t bins;
  atomspan::device_span<const int, 1, atomspan::bounds::periodic> given;  // repeated to fill
};

ATOMSPAN_FUNCTION double value_at(spread kind, index_t i) {
  const std::uint64_t bits = random_bits(i, 3);
  const double fraction = random_fraction(i, 2);
  const double sign = bits % 2 == 0 ? 1 : -1;
  if (kind == spread::one) return 1;
  if (kind == spread::signs) return sign;
  if (kind == spread::fractions) return fraction;
  if (kind == spread::binades) return sign * exp2(60 * fraction - 30);
  if (kind == spread::half_zeros && sign < 0) return 0;
  return sqrt(-2 * log(1 - fraction)) * cos(6.283185307179586 * random_fraction(i, 4));
}

}  // namespace bench
