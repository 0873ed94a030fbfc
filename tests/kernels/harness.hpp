// Runs a generated function in a kernel, on a pointer of the chosen origin, and beside it the
// serial twin. A host build calls the function for each thread in turn.
#pragma once

#include <doctest/doctest.h>

#include <numeric>
#include <random>
#include <vector>

#include "support/buffer.hpp"
#include "support/launch.hpp"
#include "tests/kernels/parts.hpp"

namespace generated {

enum class origin {
  argument,  // global, as are the next two
  loaded,    // from a table in memory
  member,    // of a struct passed by value
  shared,
  stashed,  // shared, by a pointer that is kept in shared memory
  local,
  by_launch,  // any of the three, chosen at run time
  by_lane,
  by_branch,  // with a call for each
};

enum space { in_global, in_shared, in_local, spaces };

ATOMSPAN_FUNCTION constexpr int space_of(origin from, int choice, int id) {
  if (from <= origin::member) return in_global;
  if (from <= origin::stashed) return in_shared;
  if (from == origin::local) return in_local;
  return (choice + (from == origin::by_lane ? id : 0)) % spaces;
}

// The cells lie in sets: the grid's, then each block's, then each thread's.
inline constexpr int all_cells = (1 + blocks + threads) * size;

ATOMSPAN_FUNCTION constexpr int first_cell(int where, int id) {
  return size * (where == in_global   ? 0
                 : where == in_shared ? 1 + id / block_size
                                      : 1 + blocks + id);
}

template <class Cell>
concept tagged = requires(Cell cell) { cell.tag; };

template <class Cell>
concept linked = requires(Cell cell) { cell.next; };

/// Copies a set of cells, and links them as if they lay at `home`.
template <class Cell>
ATOMSPAN_FUNCTION void copy_set(Cell* to, const Cell* from, [[maybe_unused]] Cell* home) {
  for (int k = 0; k < size; ++k) {
    to[k] = from[k];
    if constexpr (linked<Cell>) to[k].next = k + 3 < size ? home + k + 3 : nullptr;
  }
}

template <class Cell>
struct holder {
  int choice;
  Cell* cells;
  Cell* const* table;
};

#if GPU_BUILD
template <class Shape, origin From, class T, class Cell>
__global__ void kernel(Cell* cells, holder<Cell> held, inputs<T> in, checksum* sums) {
  const auto id = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  if constexpr (From == origin::argument) {
    sums[id] = Shape::run(cells, in, id);
  } else if constexpr (From == origin::loaded) {
    sums[id] = Shape::run(held.table[held.choice], in, id);
  } else if constexpr (From == origin::member) {
    sums[id] = Shape::run(held.cells, in, id);
  } else {
    alignas(16) __shared__ Cell shared[size];
    __shared__ Cell* volatile stash;
    Cell local[size];
    copy_set(local, cells + first_cell(in_local, id), local);
    if (threadIdx.x == 0) {
      copy_set(shared, cells + first_cell(in_shared, id), shared);
      stash = shared;
    }
    __syncthreads();
    const int where = space_of(From, held.choice, id);
    if constexpr (From == origin::by_branch) {
      if (where == in_global) sums[id] = Shape::run(cells, in, id);
      if (where == in_shared) sums[id] = Shape::run(shared, in, id);
      if (where == in_local) sums[id] = Shape::run(local, in, id);
    } else {
      Cell* const chosen = where == in_global ? cells : where == in_shared ? shared : local;
      sums[id] = Shape::run(From == origin::stashed ? stash : chosen, in, id);
    }
    __syncthreads();
    copy_set(cells + first_cell(in_local, id), local, local);
    if (threadIdx.x == 0) copy_set(cells + first_cell(in_shared, id), shared, shared);
  }
}
#endif

template <class T>
T value_from(int small) {
  static const int pointees[16] = {};
  if constexpr (std::is_pointer_v<T>) {
    return pointees + small;
  } else if constexpr (atomspan::atomic_floating<T>) {
    return testing::format<T>::encode(small);
  } else if constexpr (atomspan::atomic_vector<T>) {
    using Lane = decltype(T::x);
    Lane lanes[sizeof(T) / sizeof(Lane)];
    for (Lane& lane : lanes) lane = value_from<Lane>(small++);
    return atomspan::detail::read_bytes<T>(lanes);
  } else {
    return testing::from_bits<T>(
        static_cast<unsigned>(std::is_same_v<T, bool> ? small % 2 : small));
  }
}

template <class T>
T added(T a, T b) {
  const auto sum = [](auto x, auto y) { return testing::model(testing::operation::add, x, y); };
  a.x = sum(a.x, b.x);
  a.y = sum(a.y, b.y);
  if constexpr (requires { a.w; }) {
    a.z = sum(a.z, b.z);
    a.w = sum(a.w, b.w);
  }
  return a;
}

/// The values, and the tags beside them, which must not change.
template <class Cell>
std::vector<testing::bits_t> contents(const std::vector<Cell>& cells) {
  std::vector<testing::bits_t> bits;
  for (const Cell& cell : cells) {
    if constexpr (tagged<Cell>) {
      bits.insert(bits.end(), {testing::bits_of(cell.value), cell.tag});
    } else {
      bits.push_back(testing::bits_of(cell));
    }
  }
  return bits;
}

/// Every set at its start, linked as if the first lay at `home`.
template <class Cell, class T>
void start_cells(std::vector<Cell>& cells, const std::vector<T>& start, Cell* home) {
  Cell set[size] = {};
  for (std::size_t k = 0; k < size; ++k) {
    if constexpr (tagged<Cell>) {
      set[k].value = start[k];
      set[k].tag = 0xa5;
    } else {
      set[k] = start[k];
    }
  }
  for (int at = 0; at < all_cells; at += size) copy_set(cells.data() + at, set, home + at);
}

template <class Shape, origin From, class T, class Cell>
checksum run_shape(Cell* cells, int choice, const inputs<T>& in) {
  const support::buffer<checksum> sums(threads);
#if GPU_BUILD
  const support::buffer<Cell*> table(std::vector<Cell*>(spaces, cells));
  support::run_kernel(kernel<Shape, From, T, Cell>, {blocks, block_size}, cells,
                      holder<Cell>{choice, cells, table.data()}, in, sums.data());
#else
  for (int id = 0; id < threads; ++id) {
    sums.data()[id] = Shape::run(cells + first_cell(space_of(From, choice, id), id), in, id);
  }
#endif
  const std::vector<checksum> each = sums.read();
  return std::accumulate(each.begin(), each.end(), checksum{0});
}

template <class Shape, class T, class Element, origin From>
void check_kernel() {
  // A std::vector of bool would be no array.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  using Cell = std::conditional_t<std::is_same_v<Element, bool>, unsigned char, Element>;
  std::mt19937 random(10);
  std::vector<int> keys(300);
  for (int& key : keys) key = static_cast<int>(random() % size);
  std::vector<Stored> values;  // the operands, then the starting values
  for (int k = 0; k < 2 * size; ++k) values.push_back(value_from<T>(k < size ? 1 + k % 3 : k % 5));
  const support::buffer<int> device_keys(keys);
  const support::buffer<Stored> device_values(values);
  atomspan::fault_log log;
  const auto faults = atomspan::detail::view_access::faults(log.watch(atomspan::device_span<T>()));
  const auto inputs_at = [&](const int* picks, const Stored* stored) {
    const auto* const first = reinterpret_cast<const T*>(stored);
    return inputs<T>{picks, 300, first, first + size, 0, faults};
  };

  for (int choice = 0; choice < (From >= origin::by_launch ? spaces : 1); ++choice) {
    const std::vector<Stored> start(values.begin() + size, values.end());
    std::vector<Cell> expected(all_cells);
    const support::buffer<Cell> cells(all_cells);
    start_cells(expected, start, cells.data());
    support::copy_bytes(cells.data(), expected.data(), cells.bytes());
    const checksum got =
        run_shape<Shape, From>(reinterpret_cast<Element*>(cells.data()), choice,
                               inputs_at(device_keys.data(), device_values.data()));

    start_cells(expected, start, expected.data());
    checksum wanted = 0;
    for (int id = 0; id < threads; ++id) {
      Cell* const set = expected.data() + first_cell(space_of(From, choice, id), id);
      wanted += Shape::serially(reinterpret_cast<Element*>(set),
                                inputs_at(keys.data(), values.data()), id);
    }
    CAPTURE(choice);
    CHECK(contents(cells.read()) == contents(expected));
    CHECK(got == wanted);
  }
  CHECK(log.count() == 0);
}

}  // namespace generated
