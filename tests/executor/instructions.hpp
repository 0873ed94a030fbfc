// AMD's atomic instructions. Another thread may run before and after each.
#pragma once

#include <atomic>
#include <bit>

#include "tests/executor/memory.hpp"
#include "tests/executor/settings.hpp"
#include "tests/executor/thread.hpp"

namespace executor {

/// PCIe carries loads, stores, and integer add, swap and compare-and-swap.
enum class pcie { carries, lacks };

inline constexpr int device_scope = 4;
inline constexpr int system_scope = 5;

// Taken from LLVM's description of the targets, and not from the library's, which is under test.
#if defined(__gfx942__) || defined(__gfx1200__)
inline constexpr bool keeps_device_scope = true;
#else
inline constexpr bool keeps_device_scope = false;
#endif

/// Of the instructions that PCIe lacks, on global memory.
struct instruction_counts {
  unsigned long done = 0;
  unsigned long dropped = 0;
};
inline instruction_counts counts;

/// This is harsher than any one GPU, which may do some of these on some such memory.
inline bool is_dropped(const void* cell, int scope) {
  if (!in_kernel() || is_shared(cell)) return false;
  const bool dropped = (scope == system_scope || !keeps_device_scope) && is_beyond_cache(cell);
  ++(dropped ? counts.dropped : counts.done);
  return dropped;
}

template <class Word>
std::atomic_ref<Word> reach(const Word* cell) {
  const auto address = reinterpret_cast<std::uintptr_t>(cell);
  if (is_private(address)) fail("an atomic instruction on a thread's own memory");
  if (address % sizeof(Word) != 0) fail("a misaligned atomic");
  step();
  return std::atomic_ref(*const_cast<Word*>(cell));  // the host may be at work on it too
}

template <class Word>
[[gnu::noinline]] Word load(const Word* cell) {
  return reach(cell).load();
}

/// Returns what it found, or rubbish if it was dropped.
template <class Word, class Change>
[[gnu::noinline]] Word update(pcie link, Word* cell, int scope, const Change& change) {
  const auto word = reach(cell);
  Word found = word.load();
  if (link == pcie::lacks && is_dropped(cell, scope)) return static_cast<Word>(0xa5a5a5a5a5a5a5a5);
  while (!word.compare_exchange_strong(found, change(found))) continue;
  step();
  return found;
}

enum class integer_op { add, swap, bit_and, bit_or, bit_xor, min, max, increment, decrement };

template <integer_op Op, class Word>
Word integer_instruction(void* cell, Word value, int scope) {
  using enum integer_op;
  const pcie link = Op == add || Op == swap ? pcie::carries : pcie::lacks;
  return update(link, static_cast<Word*>(cell), scope, [value](Word old) -> Word {
    Word sum = 0;
    __builtin_add_overflow(old, value, &sum);
    if constexpr (Op == add) return sum;
    if constexpr (Op == bit_and) return old & value;
    if constexpr (Op == bit_or) return old | value;
    if constexpr (Op == bit_xor) return old ^ value;
    if constexpr (Op == min) return value < old ? value : old;
    if constexpr (Op == max) return value > old ? value : old;
    if constexpr (Op == increment) return old >= value ? 0 : old + 1;
    if constexpr (Op == decrement) return old == 0 || old > value ? value : old - 1;
    return value;
  });
}

template <class Word>
void compare_and_swap(Word* cell, Word* expected, Word desired, int scope) {
  *expected = update(pcie::carries, cell, scope,
                     [&](Word old) { return old == *expected ? desired : old; });
}

/// A subnormal becomes the zero of its sign.
inline float flushed(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits & 0x7f800000) == 0 ? std::bit_cast<float>(bits & 0x80000000) : value;
}

}  // namespace executor
