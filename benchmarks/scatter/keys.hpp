// The keys of the scatter benchmark.
#pragma once

#include <cmath>

#include <atomspan/span.hpp>

#include "benchmarks/random.hpp"

namespace bench {

using atomspan::index_t;

/// run.py knows these by number.
enum class pattern : int { uniform, skewed, sorted, one_key, changing, given };

struct key_source {
  ATOMSPAN_HOST_DEVICE int operator()(index_t i) const {
    pattern now = kind;
    if (kind == pattern::changing) now = i < count / 2 ? pattern::uniform : pattern::skewed;
    const double fraction = random_fraction(i, 1);
    const auto size = static_cast<double>(bins);
    if (now == pattern::uniform) return static_cast<int>(fraction * size);
    if (now == pattern::sorted) return static_cast<int>(i * bins / count);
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

}  // namespace bench
