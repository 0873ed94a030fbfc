// The tallies of a range of a bucket's places, in shared memory. If there is no room for them all,
// those that occur get their slots from a hash table.
#pragma once

#include <atomspan/scatter/shared_tallies.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Tally>
class bucket_table {
  using word = typename Tally::word;

 public:
  static constexpr unsigned absent = ~0U;

  ATOMSPAN_DEVICE bucket_table(void* room, unsigned bytes, digit_window digits, index_t terms)
      : window(digits),
        tallies{static_cast<word*>(room), 0, 0},
        count_words_(!Tally::averages ? 0 : (terms >> 31 == 0 ? 1 : 2)) {
    const auto slot_bytes = static_cast<unsigned>(planes()) * unsigned{sizeof(word)};
    most_direct = bytes / slot_bytes;
    most_hashed = 1U << (63 - platform::leading_zeros(bytes / (slot_bytes + 4)));
  }

  /// Empties it, for `count` places from `first`, of which about `expected` occur. By every thread,
  /// before a barrier.
  ATOMSPAN_DEVICE void open(unsigned first, unsigned count, unsigned expected) {
    unsigned slots = 64;
    while (slots < most_hashed && slots / 3 * 2 < expected) slots *= 2;
    // Looking through idle slots is cheaper than hashing, up to a point.
    is_hashed_ = count > most_direct || count > 8 * slots;
    first_ = first;
    tallies.slots = is_hashed_ ? slots : count;
    tallies.digits = tallies.slots * static_cast<unsigned>(window.words + count_words_);
    tallies.clear(planes());
    tags_ = reinterpret_cast<unsigned*>(tallies.words + tallies.size(planes()));
    ATOMSPAN_NO_UNROLL
    for (unsigned i = threadIdx.x; is_hashed_ && i < slots; i += blockDim.x) tags_[i] = absent;
  }

  ATOMSPAN_DEVICE bool is_hashed() const { return is_hashed_; }

  /// The place's slot, or `absent` if the table is too full.
  ATOMSPAN_DEVICE unsigned find(unsigned place) const {
    if (!is_hashed_) return place - first_;
    // Neighbours stay neighbours, unless they meet others. The places of one bucket have been
    // picked by a multiplication already, so one more would not spread them.
    unsigned mixed = (place >> 3) * 0x85ebca6bU;
    mixed = (mixed ^ mixed >> 15) * 0xc2b2ae35U;
    unsigned slot = (mixed >> 16) + place % 8;
    ATOMSPAN_NO_UNROLL
    for (int tries = 0; tries < 64; ++tries, slot += mixed >> 4 | 1U) {
      unsigned& tag = tags_[slot & (tallies.slots - 1)];
      unsigned held = load_word<thread_scope::block>(tag);
      if (held == absent) held = swap_word<thread_scope::block>(tag, absent, place);
      if (held == absent || held == place) return slot & (tallies.slots - 1);
    }
    return absent;
  }

  // These are for after a barrier.

  ATOMSPAN_DEVICE unsigned place_of(unsigned slot) const {
    return is_hashed_ ? tags_[slot] : first_ + slot;
  }
  ATOMSPAN_DEVICE sum_words<const word> words_of(unsigned slot) const {
    return {tallies.words + slot, tallies.slots};
  }
  ATOMSPAN_DEVICE bool is_used(unsigned slot) const {
    bool used = false;
    ATOMSPAN_NO_UNROLL
    for (int plane = 0; plane < planes(); ++plane) used |= !Tally::is_blank(words_of(slot)[plane]);
    return used;
  }
  ATOMSPAN_DEVICE int planes() const {
    return Tally::is_exact ? window.planes() + count_words_ : 1;
  }

  /// A mean's count makes the top digits of its sum's words. The sum fits below them, so whatever
  /// it carries there comes back.
  ATOMSPAN_DEVICE word* count_at(unsigned slot) const {
    return tallies.words + static_cast<unsigned>(window.words) * tallies.slots + slot;
  }
  ATOMSPAN_DEVICE index_t count_in(unsigned slot) const {
    if (!Tally::averages) return 0;
    const word* const low = count_at(slot);
    return count_words_ == 1 ? *low : *low + low[tallies.slots] * (index_t{1} << 32);
  }
  ATOMSPAN_DEVICE int kinds_in(unsigned slot) const {
    return window.has_specials ? tallies.words[tallies.digits + slot] : 0;
  }

  digit_window window;
  shared_tallies<Tally> tallies;
  unsigned most_direct = 0;
  unsigned most_hashed = 0;

 private:
  int count_words_;
  unsigned* tags_ = nullptr;
  unsigned first_ = 0;
  bool is_hashed_ = false;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
