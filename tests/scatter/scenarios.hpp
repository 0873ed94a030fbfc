// The sizes and keys that the result tests use. plan.cpp checks that they reach every strategy.
#pragma once

#include <random>
#include <vector>

#include <atomspan/span.hpp>

namespace testing {

using atomspan::index_t;

enum class keys { uniform, skewed, sorted, short_runs, one, clustered };

/// Signed keys count from the end now and then, except in a stretch that is left plain.
template <class I>
std::vector<I> draw_keys(keys kind, index_t count, index_t bins) {
  std::mt19937_64 random(7);
  std::vector<I> drawn;
  index_t key = bins / 2;
  for (index_t i = 0; i < count; ++i) {
    const auto any = static_cast<index_t>(random() % static_cast<std::uint64_t>(bins));
    if (kind == keys::uniform || (kind == keys::short_runs && random() % 9 == 0)) key = any;
    if (kind == keys::skewed) key = (any >> random() % 20) * 7919 % bins;
    if (kind == keys::sorted) key = i * bins / count;
    if (kind == keys::clustered) key = random() % 2 == 0 ? 3 : bins / 2 + any / 8;
    const bool from_end = static_cast<I>(-1) < I{1} && random() % 5 == 0 && i / 20000 % 2 == 0;
    drawn.push_back(static_cast<I>(from_end ? key - bins : key));
  }
  return drawn;
}

struct scenario {
  keys kind;
  index_t count;
  index_t bins;
  index_t columns = 1;
  bool strided = false;  // every span starts one element in, and the output runs backward with gaps
};

inline std::vector<scenario> element_scenarios() {
  return {{keys::uniform, 0, 5},
          {keys::uniform, 1, 1},
          {keys::skewed, 1001, 100, 1, true},
          {keys::one, 20001, 7},
          {keys::sorted, 30003, 100},
          {keys::short_runs, 30002, 120, 1, true},
          {keys::skewed, 140001, 100},
          {keys::uniform, 20000, 900},
          {keys::uniform, 20000, 3000},
          {keys::skewed, 140001, 300000},
          {keys::short_runs, 50001, 70001, 1, true},
          {keys::clustered, 140001, 40000},
          {keys::one, 140001, 40000},
          {keys::uniform, 3000, 1'100'000}};
}

inline std::vector<scenario> row_scenarios() {
  return {{keys::uniform, 9, 4, 0},          {keys::uniform, 50, 4, 3},
          {keys::skewed, 5000, 10, 1},       {keys::skewed, 1500, 20, 128},
          {keys::skewed, 3001, 900, 37},     {keys::sorted, 3001, 900, 8, true},
          {keys::uniform, 5, 3, 50001},      {keys::skewed, 128, 2, 517},
          {keys::clustered, 1000, 9000, 33}, {keys::short_runs, 9001, 90001, 3, true},
          {keys::skewed, 30001, 9001, 3},    {keys::uniform, 100'001, 140'000, 2, true}};
}

/// Rows that are enough for a survey on a GPU of so many multiprocessors: in order or dealt out,
/// with heavy buckets and with none, and over bins too many to deal to.
inline std::vector<scenario> surveyed_scenarios(index_t multiprocessors) {
  const index_t count = 2048 * multiprocessors + 12345;
  return {{keys::sorted, count, 4000, 3},        {keys::sorted, count, count / 11, 4},
          {keys::sorted, count, 6 * count, 3},   {keys::uniform, count, count / 3, 3, true},
          {keys::clustered, 2 * count, 9000, 3}, {keys::one, count, 20000, 4},
          {keys::skewed, count, 6 * count, 3}};
}

/// Only these reach the row kernel's other forms.
inline std::vector<scenario> large_row_scenarios() {
  return {{keys::uniform, 7, 3, 300'000}, {keys::skewed, 140'000, 30'000, 32}};
}

}  // namespace testing
