// Seeded scatters, checked against a serial run of the model.
#pragma once

#include <doctest/doctest.h>

#include <atomspan/fault_log.hpp>
#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"
#include "support/here.hpp"
#include "tests/atomic/model.hpp"

namespace testing {

using atomspan::index_t;

using support::here;

enum class keys { uniform, skewed, sorted, short_runs, one };

/// Signed keys count from the end now and then.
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
    drawn.push_back(
        static_cast<I>(static_cast<I>(-1) < I{1} && random() % 5 == 0 ? key - bins : key));
  }
  return drawn;
}

/// Floats are chosen so that sums and products are exact in any order. Extremes meet NaN and -0.
template <class T>
T draw_value(operation which, std::mt19937_64& random) {
  const bits_t bits = bits_t{random()} << 64 | random();
  if constexpr (atomspan::atomic_floating<T>) {
    const long double sign = bits % 2 == 0 ? 1 : -1;
    if (which == operation::mul) return format<T>::encode(sign);
    if (which == operation::add)
      return format<T>::encode(sign * static_cast<long double>(bits / 2 % 3));
    return bits % 1000 < 2 ? format<T>::encode(sign * 0) : from_bits<T>(bits >> 8);
  } else {
    if (which == operation::bit_and)
      return from_bits<T>(~(bits_t{bits % 64 == 0} << (bits >> 8) % (8 * sizeof(T))));
    return from_bits<T>(which == operation::mul ? bits | 1 : bits);
  }
}

/// 16-bit floats are gathered in float, and rounded once.
template <class T>
struct running {
  using wide = std::conditional_t<atomspan::atomic_floating<T> && sizeof(T) == 2, float, T>;
  static wide widened(T value) {
    if constexpr (std::is_same_v<wide, T>) {
      return value;
    } else {
      return static_cast<float>(format<T>::decode(value));
    }
  }
  static T rounded(wide value) {
    if constexpr (std::is_same_v<wide, T>) {
      return value;
    } else {
      return format<T>::encode(value);
    }
  }
};

struct scenario {
  keys kind;
  index_t count;
  index_t bins;
  index_t columns = 1;
  bool strided = false;  // every span starts one element in, and the output runs backward with gaps
};

/// plan.cpp checks that these reach every strategy.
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
          {keys::short_runs, 50001, 70001, 1, true}};
}

inline std::vector<scenario> row_scenarios() {
  return {{keys::uniform, 9, 4, 0},      {keys::uniform, 50, 4, 3},
          {keys::skewed, 5000, 10, 1},   {keys::skewed, 1500, 20, 128},
          {keys::skewed, 3001, 900, 37}, {keys::sorted, 3001, 900, 8, true},
          {keys::uniform, 5, 3, 50001}};
}

template <class T, class I, int Rank, class Op>
void check_scatter(Op op, operation which, const scenario& asked) {
  using namespace atomspan;
  const index_t skip = asked.strided ? 1 : 0;
  const index_t gap = 1 + skip;
  std::mt19937_64 random(11);
  std::vector<T> before;
  std::vector<T> values;
  for (index_t i = 0; i < asked.bins * asked.columns * gap + 4; ++i)
    before.push_back(draw_value<T>(which, random));
  before.resize((before.size() + 3) / 4 * 4, before[0]);
  for (index_t i = 0; i < asked.count * asked.columns + skip; ++i)
    values.push_back(draw_value<T>(which, random));
  std::vector<I> indices = draw_keys<I>(asked.kind, asked.count, asked.bins);
  indices.insert(indices.begin(), static_cast<std::size_t>(skip), I{0});

  const auto rows_of = [&](auto* data) {
    return device_span(data + skip, asked.bins, asked.columns * gap)
        .slice(range{none, none, asked.strided ? -1 : 1}, range{none, none, gap});
  };
  std::vector<typename running<T>::wide> expected;
  for (const T& element : before) expected.push_back(running<T>::widened(element));
  const device_span given(values.data() + skip, asked.count, asked.columns);
  const auto serial = rows_of(expected.data());
  for (index_t k = 0; k < asked.count; ++k) {
    for (index_t column = 0; column < asked.columns; ++column) {
      auto& bin = serial(indices[static_cast<std::size_t>(k + skip)], column);
      bin = model(which, bin, running<T>::widened(given(k, column)));
    }
  }

  const support::buffer<T> out(before);
  const support::buffer<T> value_memory(values);
  const support::buffer<I> index_memory(indices);
  const device_span<const I> picks(index_memory.data() + skip, asked.count);
  const device_span<const T, 2> in(value_memory.data() + skip, asked.count, asked.columns);
  if constexpr (Rank == 2) {
    scatter_reduce(here(), rows_of(out.data()), picks, in, op);
  } else {
    scatter_reduce(here(), rows_of(out.data()).slice(range{}, 0), picks, in.ravel(), op);
  }

  const std::vector<T> after = out.read();
  std::size_t right = 0;
  while (right < after.size() &&
         identity_of(after[right]) == identity_of(running<T>::rounded(expected[right])))
    ++right;
  INFO("operation ", which, ", keys ", asked.kind, ", ", asked.count, " into ", asked.bins, " x ",
       asked.columns);
  CHECK(right == after.size());
}

template <class T, class I, class Op>
void check_elements(Op op, operation which) {
  for (const scenario& asked : element_scenarios()) {
    if (sizeof(I) >= 4 || asked.bins < 128) check_scatter<T, I, 1>(op, which, asked);
  }
}

template <class T, class I, class Op>
void check_rows(Op op, operation which) {
  for (const scenario& asked : row_scenarios()) check_scatter<T, I, 2>(op, which, asked);
}

}  // namespace testing
