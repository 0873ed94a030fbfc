// What a kernel's thread can ask of the executor. Outside a kernel, each is a block of one thread.
#pragma once

#include "tests/executor/wavefront.hpp"

namespace executor {

struct extent {
  constexpr extent(unsigned across = 1, unsigned down = 1, unsigned deep = 1)
      : x(across), y(down), z(deep) {}

  constexpr std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  /// The position of an item, with x running fastest.
  constexpr extent at(std::uint64_t item) const {
    return {static_cast<unsigned>(item % x), static_cast<unsigned>(item / x % y),
            static_cast<unsigned>(item / x / y)};
  }

  unsigned x, y, z;
};

struct position {
  extent thread{0, 0, 0};
  extent block{0, 0, 0};
  extent threads;
  extent blocks;
  unsigned lane = 0;
};

bool in_kernel();
const position& here();
bool is_shared(const void* address);
/// It takes an integer: given a pointer, GCC would warn of a read of uninitialised memory.
bool is_private(std::uintptr_t address);

/// A clock that ticks whenever it is read. One thread runs at a time.
inline std::uint64_t cycles() {
  static std::uint64_t ticks = 0;
  return ++ticks;
}

/// Lets the seed choose which thread goes on.
void step();
/// The same, for a thread that is waiting for another.
void doze();
/// For the threads of the block that have not ended.
void barrier();
std::uint64_t call_lanes(const lane_call& call);

}  // namespace executor
