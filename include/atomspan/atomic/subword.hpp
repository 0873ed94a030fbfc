// 8- and 16-bit updates on targets that update only whole words.
#pragma once

#include <atomspan/atomic/cas_loop.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Number>
concept subword = (sizeof(Number) < target::narrowest_update);

/// A neighbour may belong to another block or to the host, whatever the element's own scope.
template <thread_scope Scope>
inline constexpr thread_scope word_scope =
    Scope < target::neighbour_scope ? target::neighbour_scope : Scope;

/// An element's place in its aligned, little-endian 4-byte word.
template <class Number>
struct word_lane {
  ATOMSPAN_FUNCTION explicit word_lane(Number* cell)
      // Pointer arithmetic, not a masked integer, so the compiler still knows the address space.
      : word(reinterpret_cast<unsigned*>(reinterpret_cast<char*>(cell) - misalignment(cell, 4))),
        shift(8 * misalignment(cell, 4)) {}

  ATOMSPAN_FUNCTION Number get(unsigned bits) const {
    return detail::bit_cast<Number>(static_cast<word_t<Number>>(bits >> shift));
  }
  ATOMSPAN_FUNCTION unsigned put(unsigned bits, Number value) const {
    constexpr unsigned ones = (1U << 8 * sizeof(Number)) - 1;
    return (bits & ~(ones << shift)) | unsigned{to_word(value)} << shift;
  }
  ATOMSPAN_FUNCTION bool is_top() const { return shift == 32 - 8 * sizeof(Number); }

  unsigned* word;
  unsigned shift;
};

template <thread_scope Scope, assume Assume, result Result, class Op, class Number>
ATOMSPAN_FUNCTION Number update_subword(const Op& op, Number* cell, Number operand, steps how) {
  const word_lane<Number> lane(cell);
  if constexpr (bitwise<Op> || (one_of<Op, add_op> && integer<Number>)) {
    // The other lanes get the operation's identity. Only the top lane's carry harms nobody.
    const unsigned wide = lane.put(one_of<Op, and_op> ? ~0U : 0U, operand);
    unsigned previous = 0;
    if ((bitwise<Op> || lane.is_top()) &&
        try_native<word_scope<Scope>, Assume, Result>(op, lane.word, wide, how.order, previous)) {
      return lane.get(previous);
    }
  }
  const unsigned seen = target::load<word_scope<Scope>>(lane.word, memory_order::relaxed);
  return lane.get(cas_loop<Scope, word_scope<Scope>, shares_swaps<Op>>(
      lane.word, seen, how,
      [&](unsigned stored) { return lane.put(stored, op(lane.get(stored), operand)); }));
}

}  // namespace ATOMSPAN_NAMESPACE::detail
