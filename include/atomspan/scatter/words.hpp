// Relaxed atomics for scatter's own kernels. A word of block scope is in shared memory, and any
// other in global memory. An atomic reference would ask for the space and the order at every use,
// and folding those questions away would take most of a kernel's compile time.
#pragma once

#include <atomspan/atomic/update.hpp>
#include ATOMSPAN_PLATFORM_ARCH(placed.hpp)

namespace ATOMSPAN_NAMESPACE::detail {

/// For a back end or a size that has no `placed_access`.
template <thread_scope Scope, class Word>
struct general_access {
  static constexpr memory_order relaxed = memory_order::relaxed;

  ATOMSPAN_DEVICE static Word load(const Word* word) {
    return platform::load<Scope>(word, relaxed);
  }
  ATOMSPAN_DEVICE static void store(Word* word, Word value) {
    platform::store<Scope>(word, value, relaxed);
  }
  ATOMSPAN_DEVICE static Word compare_exchange(Word* word, Word expected, Word value) {
    return platform::compare_exchange<Scope>(word, expected, value, relaxed);
  }
  ATOMSPAN_DEVICE static Word fetch_add(Word* word, Word value) {
    return update<Scope, assume::nothing, result::wanted>(add_op{}, word, value, relaxed);
  }
  template <class Op>
  ATOMSPAN_DEVICE static void store_with(Op op, Word* word, Word value) {
    update<Scope, assume::nothing, result::unused>(op, word, value, relaxed);
  }
};

template <thread_scope Scope, class T, class Placed = platform::placed_access<Scope, word_t<T>>>
using access_to = lib::conditional_t<!one_of<Placed, void> && (sizeof(T) == 4 || sizeof(T) == 8),
                                     Placed, general_access<Scope, word_t<T>>>;

template <thread_scope Scope, class T>
ATOMSPAN_DEVICE T load_word(const T& word) {
  return detail::bit_cast<T>(access_to<Scope, T>::load(reinterpret_cast<const word_t<T>*>(&word)));
}

template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE void store_word(Word& word, word_t<Word> value) {
  access_to<Scope, Word>::store(&word, value);
}

/// Returns the bits that it found.
template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE Word swap_word(Word& word, Word expected, Word desired) {
  return access_to<Scope, Word>::compare_exchange(&word, expected, desired);
}

/// This thread's own update, which waits for no other lane.
template <thread_scope Scope, integer Word>
ATOMSPAN_DEVICE Word fetch_add(Word& word, Word amount) {
  return static_cast<Word>(
      access_to<Scope, Word>::fetch_add(word_at(&word), static_cast<word_t<Word>>(amount)));
}

template <thread_scope Scope, class Op, integer Word>
  requires(unsigned_integer<Word> || !extremum<Op>)
ATOMSPAN_DEVICE void store_with(Op op, Word& word, Word operand) {
  access_to<Scope, Word>::store_with(op, word_at(&word), static_cast<word_t<Word>>(operand));
}

/// Most calls only read.
template <thread_scope Scope, class Word>
ATOMSPAN_DEVICE void raise_to(Word& word, Word value) {
  if (load_word<Scope>(word) < value) store_with<Scope>(maximum_op{}, word, value);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
