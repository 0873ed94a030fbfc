// Adds digits to their words, and keeps those from overflowing.
//
// Moving a word's excess up a plane keeps the sum, so any thread may do it at any moment. But an
// update that fetches its word is slower than one that does not. So a digit d fetches with a chance
// of at least |d| / 2^43, and a thread that finds 2^58 there carries before it goes on. To
// overflow, a word must then take 2^63 more: either some million such chances all fail, or a
// million threads all stand between their fetch and their carry, which is more than a GPU holds.
#pragma once

#include <atomspan/exact/term.hpp>
#include <atomspan/exact/words.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr int certain_fetch_bits = widest_digit + 1;
inline constexpr int carry_bits = 58;

template <result Result>
ATOMSPAN_FUNCTION lib::int64_t add_to_word(lib::int64_t& word, lib::int64_t amount) {
  return shared_word(word).apply_alone<Result>(add_op{}, amount, memory_order::relaxed);
}

/// Adds any amount to a word of a marked plane.
template <class Format>
ATOMSPAN_RARE_FUNCTION void add_and_carry(cell_words words, int plane, lib::int64_t amount) {
  ATOMSPAN_NO_UNROLL
  for (; plane < Format::top; mark<Format>(words, ++plane)) {
    const int width = Format::width(plane);
    lib::int64_t carry = 0;
    if (!fits(amount, widest_digit + 6)) {  // more than 64 lanes' digits
      carry = amount >> width;
      amount = low_bits(amount, width);
    }
    if (!fits(add_to_word<result::wanted>(words[plane], amount), carry_bits)) {
      // If threads subtracted what they saw, they might all subtract the same excess.
      const lib::int64_t taken = make_relaxed_ref<thread_scope::device>(words[plane]).exchange(0);
      add_to_word<result::unused>(words[plane], low_bits(taken, width));
      carry += taken >> width;
    }
    if (carry == 0) return;
    amount = carry;
  }
  add_to_word<result::unused>(words[plane], amount);
}

/// In units of 2^32, rounded down.
ATOMSPAN_FUNCTION unsigned size_of(lib::int64_t amount) {
  return static_cast<unsigned>(amount >> 32 ^ amount >> 63);
}

/// `lot` is drawn at random. With a lot of 0, all must.
ATOMSPAN_FUNCTION bool must_fetch(unsigned size, unsigned lot) {
  return size >= lot >> (64 - certain_fetch_bits);
}

template <class Format>
ATOMSPAN_FUNCTION void add_amount(const cell_words& words, int plane, lib::int64_t amount,
                                  unsigned lot) {
  if (must_fetch(size_of(amount), lot)) {
    add_and_carry<Format>(words, plane, amount);
  } else {
    add_to_word<result::unused>(words[plane], amount);
  }
  mark<Format>(words, plane);
}

/// The same for each digit of a term, with one branch and one mark for all.
template <class Format>
ATOMSPAN_FUNCTION void add_term(const cell_words& words, term<Format> given, unsigned lot) {
  const digits<Format> all = detail::digits_of(given);
  unsigned size = 0;
  ATOMSPAN_UNROLL
  for (const lib::int64_t digit : all.of) size |= size_of(digit);
  if (must_fetch(size, lot)) {
    ATOMSPAN_UNROLL
    for (int i = 0; i < Format::term_digits; ++i) {
      if (all.of[i] != 0) add_and_carry<Format>(words, given.plane + i, all.of[i]);
    }
  } else {
    lib::int64_t* word = &words[given.plane];
    ATOMSPAN_UNROLL
    for (int i = 0; i < Format::term_digits; ++i, word += words.plane_size) {
      if (all.of[i] != 0) add_to_word<result::unused>(*word, all.of[i]);
    }
  }
  mark<Format>(words, given.plane);
}

// The word of specials counts +infinity in its low half and -infinity in its high one. A NaN is
// both. Only a half that is seen to be zero is added to, so neither count grows far.
inline constexpr lib::int64_t plus_infinity = 1;
inline constexpr lib::int64_t minus_infinity = lib::int64_t{1} << 32;

ATOMSPAN_FUNCTION constexpr lib::int64_t specials_in(lib::int64_t word) {
  return (low_bits(word, 32) != 0 ? plus_infinity : 0) | (word >> 32 != 0 ? minus_infinity : 0);
}

template <class Format>
ATOMSPAN_FUNCTION void add_specials(const cell_words& words, lib::int64_t kinds) {
  lib::int64_t& word = words[Format::specials];
  kinds &= ~specials_in(shared_word(word).load(memory_order::relaxed));
  if (kinds != 0) add_to_word<result::unused>(word, kinds);
  mark<Format>(words, Format::specials);
}

/// Leaves each word of a cell that nobody else uses so small that 2^20 can be added up.
template <class Format>
ATOMSPAN_FUNCTION void settle_cell(const cell_words& words, const used_planes<Format>& used) {
  lib::int64_t carry = 0;
  for (int plane = used.first; plane <= used.last || carry != 0; ++plane) {
    if (carry == 0 && !used.has(plane)) continue;
    if (carry != 0) mark<Format>(words, plane);
    const lib::int64_t total = words[plane] + carry;
    const bool stays = plane == Format::top || fits(total, Format::settled_bits);
    if (carry != 0 || !stays) words[plane] = stays ? total : low_bits(total, Format::width(plane));
    carry = stays ? 0 : total >> Format::width(plane);
  }
  if (used.specials && words[Format::specials] != 0)
    words[Format::specials] = specials_in(words[Format::specials]);
}

/// Merge after merge would otherwise multiply a mark until it wrapped.
template <class Format>
ATOMSPAN_FUNCTION void settle_marks(const cell_words& words) {
  for (int plane = 0; plane < Format::planes && words.marks != nullptr; ++plane) {
    if (read_mark(words, plane) > 1)
      shared_word(words.marks[plane]).store(1, memory_order::relaxed);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
