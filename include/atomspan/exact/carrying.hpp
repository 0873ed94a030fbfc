// Adds digits to their words, and keeps those from overflowing.
//
// Moving a word's excess up a plane keeps the sum, so any thread may do it at any moment. But an
// update that must learn its word is slower than one that need not. So after adding a digit d, a
// thread looks with a chance of at least |d| / 2^43, and if it finds 2^58 it carries before it goes
// on. A warp that has combined n digits waits as n threads, and so may look n times less often.
//
// To overflow, a word must take nearly 2^63 more. For that, a million looks that were due must all
// fail to be drawn, or a million threads must all stand between a look and its carry, which is more
// than a GPU holds.
#pragma once

#include <atomspan/exact/term.hpp>
#include <atomspan/exact/words.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

inline constexpr int certain_look_bits = widest_digit + 1;
inline constexpr int carry_bits = 58;

ATOMSPAN_FUNCTION void add_to_word(lib::int64_t& word, lib::int64_t amount) {
  update<thread_scope::device, assume::nothing, result::unused>(add_op{}, &word, amount,
                                                                memory_order::relaxed);
}

/// Looks at the words from `plane` up whose bits are set in `due`, and at those that it carries to.
template <class Format>
ATOMSPAN_FUNCTION void carry_excess(const cell_words& words, int plane, unsigned due) {
  // An update then need not keep its cell's address in registers too.
  lib::int64_t* address = &words[plane];
  ATOMSPAN_NO_UNROLL
  for (; due != 0 && plane < Format::top; due >>= 1, ++plane) {
    lib::int64_t& word = *address;
    address = &cell_words::at(address, 1, words.plane_bytes);
    if ((due & 1U) == 0 || fits(shared_word(word).load(), carry_bits)) continue;
    // If threads subtracted what they saw, they might all subtract the same excess.
    const lib::int64_t taken = shared_word(word).exchange(0);
    add_to_word(word, low_bits(taken, Format::width(plane)));
    add_to_word(*address, taken >> Format::width(plane));
    mark<Format>(words, plane + 1);
    due |= 2U;
  }
}

/// `lot` is drawn at random. With a lot of 0, the thread always looks.
template <class Format, int Count>
ATOMSPAN_FUNCTION void add_digits(const cell_words& words, int plane, const digits<Count>& all,
                                  int lanes, unsigned lot) {
  lib::int64_t* const first = &words[plane];
  ATOMSPAN_UNROLL
  for (int i = 0; i < Count; ++i) {
    if (all.due[i]) add_to_word(cell_words::at(first, i, words.plane_bytes), all.of[i]);
  }
  mark<Format>(words, plane);
  if (all.size >= (lot >> (64 - certain_look_bits)) * static_cast<unsigned>(lanes)) [[unlikely]] {
    unsigned due = 0;
    ATOMSPAN_UNROLL
    for (int i = 0; i < Count; ++i) due |= all.due[i] ? 1U << i : 0;
    carry_excess<Format>(words, plane, due);
  }
}

template <class Format>
ATOMSPAN_FUNCTION void add_term(const cell_words& words, term<Format> given) {
  detail::add_digits<Format>(words, given.plane, detail::digits_of(given), given.lanes,
                             target::draw_lot());
}

/// Adds any number of a plane's units.
template <class Format>
ATOMSPAN_FUNCTION void add_amount(const cell_words& words, int plane, lib::int64_t amount) {
  ATOMSPAN_NO_UNROLL
  for (; amount != 0; ++plane) {
    const bool whole = fits(amount, widest_digit) || plane == Format::top;
    const lib::int64_t digit = whole ? amount : low_bits(amount, Format::width(plane));
    detail::add_digits<Format>(words, plane, digits<1>{{digit}, {true}, size_of(digit)}, 1,
                               target::draw_lot());
    amount = whole ? 0 : amount >> Format::width(plane);
  }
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
  kinds &= ~specials_in(shared_word(word).load());
  if (kinds != 0) add_to_word(word, kinds);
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
  for (int plane = 0; plane < Format::planes && has_marks<Format>; ++plane) {
    if (read_mark(words, plane) > 1) shared_word(words.mark(plane)).store(1);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
