// Runs one scatter in each way that could change its result.
#pragma once

#include <doctest/doctest.h>

#include <atomspan/fault_log.hpp>
#include <atomspan/scatter.hpp>

#include "support/buffer.hpp"
#include "support/here.hpp"
#include "tests/atomic/model.hpp"
#include "tests/scatter/scenarios.hpp"
#include "tests/support/machine.hpp"

namespace testing {

using support::here;

/// The executor, or a sanitizer in CI.
#if defined(SLOW_MACHINE) || ON_EXECUTOR
inline constexpr bool is_slow = true;
#else
inline constexpr bool is_slow = false;
#endif

/// On the host: 1, 3 and 16 cores. On a GPU: the default call, and a log with the caller's scratch,
/// which is dirty and misaligned. A slow machine takes them in turns.
inline std::vector<int> ways() {
  static std::size_t turn = 0;
  const std::vector<int> all = GPU_BUILD ? std::vector{0, 1} : std::vector{1, 3, 16};
  return is_slow ? std::vector{all[turn++ % all.size()]} : all;
}

/// What decides how many rows are surveyed. The host has no survey, and takes few.
inline index_t surveying_multiprocessors() {
#if GPU_BUILD
  return atomspan::detail::current_limits().multiprocessors;
#else
  return 1;
#endif
}

#if GPU_BUILD
/// Calls run(where). `bytes` is the scratch that it may ask for.
template <class Run>
void on_gpu_by(int way, index_t bytes, const Run& run) {
  if (way == 0) return run(atomspan::on_gpu{});
  const support::buffer<std::byte> scratch(bytes + 1);
  GPU_CALL(Memset, scratch.data(), 0xa5, scratch.bytes());
  atomspan::fault_log log;
  run(atomspan::on_gpu{nullptr, log}.with_scratch({scratch.data() + 1, bytes}));
  log.check();
}
#endif

template <class Out, class Indices, class Values, class Op>
void scatter_by(int way, const Out& out, const Indices& indices, const Values& values,
                [[maybe_unused]] Op op, atomspan::scatter_options options = {}) {
  using namespace atomspan;
#if GPU_BUILD
  on_gpu_by(way, scatter_scratch_bytes(out, indices, values, op, options),
            [&](const on_gpu& where) { scatter_reduce(where, out, indices, values, op, options); });
#else
  detail::scatter_on_host(detail::arguments_of<Op>(out, indices, values, options),
                          [way] { return way; });
#endif
}

/// `op` is `maximum` or `minimum`.
template <class Out, class Positions, class Indices, class Values, class Op>
void find_by(int way, const Out& out, const Positions& positions, const Indices& indices,
             const Values& values, [[maybe_unused]] Op op, index_t axis) {
  using namespace atomspan;
#if GPU_BUILD
  const index_t bytes = scatter_scratch_bytes(out, indices, values, op, {axis, true});
  on_gpu_by(way, bytes, [&](const on_gpu& where) {
    if constexpr (Op::greatest) {
      scatter_arg_max(where, out, positions, indices, values, scatter_options{.axis = axis});
    } else {
      scatter_arg_min(where, out, positions, indices, values, scatter_options{.axis = axis});
    }
  });
#else
  detail::scatter_on_host(detail::arguments_with_positions<Op>(out, positions, indices, values,
                                                               scatter_options{.axis = axis}),
                          [way] { return way; });
#endif
}

/// The arrays of a scenario.
template <class T, class I>
struct scatter_case {
  template <class DrawOld, class DrawValue>
  scatter_case(const scenario& given, const DrawOld& draw_old, const DrawValue& draw_value)
      : asked(given),
        skip(given.strided ? 1 : 0),
        indices(draw_keys<I>(given.kind, given.count, given.bins)) {
    indices.insert(indices.begin(), static_cast<std::size_t>(skip), I{0});
    // Whole words, for a 1- or 2-byte update.
    while (std::ssize(before) < (asked.bins * asked.columns * (1 + skip) + 7) / 4 * 4)
      before.push_back(draw_old());
    while (std::ssize(values) < asked.count * asked.columns + skip) values.push_back(draw_value());
  }

  template <class Element>
  auto rows_of(Element* data) const {
    using atomspan::none;
    using atomspan::range;
    return atomspan::device_span(data + skip, asked.bins, asked.columns * (1 + skip))
        .slice(range{none, none, asked.strided ? -1 : 1}, range{none, none, 1 + skip});
  }

  /// Calls visit(element, value) for each update in order, on an array like `before`.
  template <class Element, class Visit>
  void for_each_update(std::vector<Element>& elements, const Visit& visit) const {
    const auto rows = rows_of(elements.data());
    for (index_t k = 0; k < asked.count; ++k) {
      for (index_t column = 0; column < asked.columns; ++column) {
        visit(rows(indices[static_cast<std::size_t>(k + skip)], column),
              values[static_cast<std::size_t>(skip + k * asked.columns + column)]);
      }
    }
  }

  /// Elements are the same if they have the same `key`.
  template <int Rank, class Op, class Key>
  void check(Op op, const std::vector<T>& expected, const Key& key) const {
    using namespace atomspan;
    const support::buffer<T> value_memory(values);
    const support::buffer<I> index_memory(indices);
    const device_span<const I> picks(index_memory.data() + skip, asked.count);
    const device_span<const T, 2> in(value_memory.data() + skip, asked.count, asked.columns);
    for (const int way : ways()) {
      const support::buffer<T> out(before);
      if constexpr (Rank == 2) {
        scatter_by(way, rows_of(out.data()), picks, in, op);
      } else {
        scatter_by(way, rows_of(out.data()).slice(range{}, 0), picks, in.ravel(), op);
      }
      const std::vector<T> after = out.read();
      const auto right = std::ranges::mismatch(after, expected, {}, key, key).in1 - after.begin();
      INFO("way ", way, ", keys ", asked.kind, ", ", asked.count, " into ", asked.bins, " x ",
           asked.columns);
      CHECK(right == std::ssize(after));
    }
  }

  scenario asked;
  index_t skip;
  std::vector<I> indices;
  std::vector<T> before;
  std::vector<T> values;
};

}  // namespace testing
