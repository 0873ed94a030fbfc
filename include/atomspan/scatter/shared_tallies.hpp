// Tallies in a block's shared memory, in planes: word k of every slot lies together.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/tally.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Tally>
struct shared_tallies {
  using word = typename Tally::word;
  using amount = typename Tally::amount;
  static constexpr thread_scope scope = thread_scope::block;

  /// By every thread, before a barrier.
  ATOMSPAN_DEVICE void clear(int planes) const {
    for (unsigned i = threadIdx.x; i < static_cast<unsigned>(planes) * slots; i += blockDim.x)
      words[i] = Tally::blank();
  }

  /// `at` is a slot, in the plane that gives the amount its unit.
  ATOMSPAN_DEVICE void add(unsigned at, amount added) const {
    if constexpr (!Tally::is_exact) {
      Tally::reducer::template commit<scope, assume::nothing>(words + at, added);
    } else if constexpr (one_of<amount, int96>) {
      add_two(at + slots, added.upper() + add_unsigned(at, added.low));
    } else {
      add_two(at, added);
    }
  }

  /// Another table's word.
  ATOMSPAN_DEVICE void merge(unsigned at, word added) const {
    if constexpr (Tally::is_exact) {
      add_signed(at, added);
    } else {
      add(at, added);
    }
  }

  word* words;
  unsigned slots;
  unsigned digits;  // the words below any plane of specials

 private:
  // A word is a signed digit, so that a sum which hovers about zero does not carry far each time.

  ATOMSPAN_DEVICE unsigned add_unsigned(unsigned at, unsigned digit) const {
    const unsigned biased = to_word(fetch_add<scope>(words[at], static_cast<int>(digit))) ^ 1U << 31;
    return biased + digit < digit ? 1 : 0;
  }

  ATOMSPAN_DEVICE void add_two(unsigned at, lib::int64_t added) const {
    const unsigned carry = add_unsigned(at, static_cast<unsigned>(added));
    add_signed(at + slots, static_cast<int>(added >> 32) + static_cast<int>(carry));
  }

  ATOMSPAN_DEVICE bool overflows(unsigned at, int digit) const {
    const int before = fetch_add<scope>(words[at], digit);
    const int after = add_op{}(before, digit);
    return ((before ^ after) & (digit ^ after)) < 0;
  }

  /// The whole sum fits, so whatever leaves the top word comes back.
  ATOMSPAN_DEVICE void add_signed(unsigned at, int digit) const {
    if (overflows(at, digit)) [[unlikely]] {
      ATOMSPAN_NO_UNROLL
      for (at += slots; at < digits && overflows(at, digit < 0 ? -1 : 1);) at += slots;
    }
  }
};

/// A thread's latest amounts for one word, kept back in case the next is for it too. On sorted or
/// hot keys, the lanes of a warp then seldom queue for one word.
template <class Tally>
class held_amount {
 public:
  ATOMSPAN_DEVICE void add(const shared_tallies<Tally>& table, unsigned at,
                           typename Tally::amount added) {
    if (at != at_) release(table);
    at_ = at;
    amount_ = Tally::combine(amount_, added);
  }

  /// After each group of terms.
  ATOMSPAN_DEVICE void end_group(const shared_tallies<Tally>& table) {
    if (Tally::is_exact && ++groups_ % (terms_in_amount / group_size) == 0) release(table);
  }

  ATOMSPAN_DEVICE void release(const shared_tallies<Tally>& table) {
    table.add(at_, amount_);
    amount_ = Tally::no_amount();
  }

 private:
  unsigned at_ = threadIdx.x % group_size;  // any word will do for no amount
  unsigned groups_ = 0;
  typename Tally::amount amount_ = Tally::no_amount();
};

}  // namespace ATOMSPAN_NAMESPACE::detail
