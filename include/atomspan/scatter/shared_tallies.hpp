// Tallies in a block's shared memory, in planes: word k of every slot lies together.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/kernel_parts.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// An amount, for a slot in the plane that gives it its unit.
template <class Tally>
struct tally_update {
  typename Tally::word* at;
  typename Tally::amount amount;
  bool is_due;  // if not, the amount is none
};

template <class Tally>
struct shared_tallies {
  using word = typename Tally::word;
  static constexpr thread_scope scope = thread_scope::block;

  /// In words, and whole groups.
  ATOMSPAN_DEVICE unsigned size(int planes) const {
    return (static_cast<unsigned>(planes) * slots + group_size - 1) / group_size * group_size;
  }

  /// By every thread, before a barrier.
  ATOMSPAN_DEVICE void clear(int planes) const {
    group<word> blank;
    for (word& each : blank.item) each = Tally::blank();
    ATOMSPAN_NO_UNROLL
    for (unsigned i = threadIdx.x; i < size(planes) / group_size; i += blockDim.x)
      reinterpret_cast<group<word>*>(words)[i] = blank;
  }

  /// Each digit waits for the carry of the one below, so several updates go side by side.
  template <int Count>
  ATOMSPAN_DEVICE void add(const tally_update<Tally> (&updates)[Count]) const {
    if constexpr (!Tally::is_exact) {
      ATOMSPAN_UNROLL
      for (const auto& each : updates) merge(each.at, each.amount);
    } else {
      constexpr unsigned pieces = Tally::term::pieces;
      lib::int64_t rest[Count];
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i) {
        if constexpr (pieces == 3) {
          rest[i] = updates[i].amount.upper() + add_unsigned(updates[i], 0, updates[i].amount.low);
        } else {
          rest[i] = updates[i].amount;
        }
      }
      int tops[Count];
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i)
        tops[i] = static_cast<int>(rest[i] >> 32) +
                  add_unsigned(updates[i], pieces - 2, static_cast<unsigned>(rest[i]));
      int overflows[Count];
      int any = 0;
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i)
        any |= overflows[i] = overflow(add_to(updates[i], pieces - 1, tops[i]), tops[i]);
      if (any >= 0) [[likely]]
        return;
      ATOMSPAN_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (overflows[i] < 0) carry(updates[i].at + pieces * slots, tops[i]);
      }
    }
  }

  /// For a zero, or a value that lies in the window which starts at `base`.
  ATOMSPAN_DEVICE tally_update<Tally> update_of(unsigned slot, typename Tally::number value,
                                                int base) const {
    const typename Tally::term split(value);
    const auto offset = static_cast<unsigned>(greater(split.position - base, 0));
    return {words + (offset / 32 * slots + slot), split.amount(static_cast<int>(offset % 32)),
            split.significand != 0};
  }

  /// Another table's word.
  ATOMSPAN_DEVICE void merge(word* at, word added) const {
    if constexpr (Tally::is_exact) {
      if (at >= words + digits) return store_with<scope>(or_op{}, *at, added);
      if (overflow(fetch_add<scope>(*at, added), added) < 0) carry(at + slots, added);
    } else {
      Tally::reducer::template commit<scope, assume::nothing>(at, added);
    }
  }

  word* words;
  unsigned slots;
  unsigned digits;  // the words below any plane of specials

 private:
  // A word is a signed digit, so that a sum which hovers about zero does not carry far each time.

  /// Returns the word as it was.
  ATOMSPAN_DEVICE int add_to(const tally_update<Tally>& update, unsigned piece, int digit) const {
    return fetch_add<scope>(update.at[piece * slots], digit);
  }

  /// Returns the carry.
  ATOMSPAN_DEVICE int add_unsigned(const tally_update<Tally>& update, unsigned piece,
                                   unsigned digit) const {
    const unsigned biased = to_word(add_to(update, piece, static_cast<int>(digit))) ^ 1U << 31;
    return static_cast<int>((lib::uint64_t{biased} + digit) >> 32);
  }

  /// Negative if the sum overflows.
  ATOMSPAN_DEVICE static int overflow(int before, int digit) {
    const int after = add_op{}(before, digit);
    return (before ^ after) & (digit ^ after);
  }

  /// The whole sum fits, so whatever leaves the top word comes back.
  ATOMSPAN_DEVICE void carry(word* at, int sign) const {
    const int step = sign < 0 ? -1 : 1;
    ATOMSPAN_NO_UNROLL
    while (at < words + digits && overflow(fetch_add<scope>(*at, step), step) < 0) at += slots;
  }
};

/// A thread's latest amounts for one word, kept back in case the next is for it too. On sorted or
/// hot keys, the lanes of a warp then seldom queue for one word.
template <class Tally>
class held_amount {
 public:
  /// Any word will do for no amount.
  ATOMSPAN_DEVICE explicit held_amount(const shared_tallies<Tally>& table) : at_(table.words) {}

  /// `keys` tell whether the warp has repeats, and so every lane must call it. If
  /// `may_add_nothing`, an update that is not due still has a word of the table.
  ATOMSPAN_DEVICE void add(const shared_tallies<Tally>& table, const unsigned (&keys)[group_size],
                           const tally_update<Tally> (&group)[group_size],
                           bool may_add_nothing = true) {
    if (may_add_nothing && __popcll(platform::lanes_where(keys[0] == keys[1])) < 4)
      return table.add(group);
    if (Tally::is_exact && ++groups_ % (terms_in_amount / group_size) == 0) release(table);
    ATOMSPAN_UNROLL
    for (const tally_update<Tally>& each : group) {
      if (!each.is_due) continue;
      if (each.at != at_) release(table);
      at_ = each.at;
      amount_ = Tally::combine(amount_, each.amount);
    }
  }

  ATOMSPAN_DEVICE void release(const shared_tallies<Tally>& table) {
    table.add({{at_, amount_, true}});
    amount_ = Tally::no_amount();
  }

 private:
  typename Tally::word* at_;
  unsigned groups_ = 0;
  typename Tally::amount amount_ = Tally::no_amount();
};

/// The same for the count of a mean's terms.
class held_count {
 public:
  template <class Tally>
  ATOMSPAN_DEVICE void add(const shared_tallies<Tally>& table, int* at) {
    if (at != at_ || count_ == 1 << 30) release(table);
    at_ = at;
    ++count_;
  }

  template <class Tally>
  ATOMSPAN_DEVICE void release(const shared_tallies<Tally>& table) {
    if (count_ != 0) table.merge(at_, count_);
    count_ = 0;
  }

 private:
  int* at_ = nullptr;
  int count_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
