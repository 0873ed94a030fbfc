// The size and kind of a block's table. block_table.hpp describes the kinds.
#pragma once

#include <atomspan/span/index_rules.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct table_shape {
  unsigned slots = 0;  // none: there is no table
  unsigned width = 1;
  int cache_bits = -1;  // slots is 2^cache_bits, if it is a cache

  ATOMSPAN_FUNCTION constexpr bool is_cache() const { return cache_bits >= 0; }

  template <class State>
  ATOMSPAN_FUNCTION constexpr lib::size_t bytes() const {
    return slots * (width * sizeof(State) + (is_cache() ? sizeof(unsigned) : 0));
  }
};

/// The largest table for `keys` keys, with slots of `width`, that fits in `bytes`.
template <class State>
ATOMSPAN_FUNCTION constexpr table_shape table_of_width(index_t keys, index_t width, index_t bytes) {
  const index_t room = bytes / static_cast<index_t>(sizeof(State)) / width;
  if (room == 0) return {};
  if (keys <= room) return {static_cast<unsigned>(keys), static_cast<unsigned>(width)};
  table_shape cache{1, static_cast<unsigned>(width), 0};
  if (static_cast<index_t>(cache.bytes<State>()) > bytes) return {};
  for (; 2 * static_cast<index_t>(cache.bytes<State>()) <= bytes; cache.slots *= 2)
    ++cache.cache_bits;
  return cache;
}

inline constexpr unsigned bank_count = 32;

/// The same for single elements, with as many copies as help: up to one for each bank.
template <class State>
ATOMSPAN_FUNCTION table_shape table_with_copies(index_t keys, index_t bytes) {
  const index_t fitting = bytes / static_cast<index_t>(sizeof(State)) / (keys > 0 ? keys : 1);
  // A cache has one, since every copy would cost it keys.
  const index_t copies = fitting == 0 ? 1 : (fitting < bank_count ? fitting : bank_count);
  return table_of_width<State>(keys, copies, bytes);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
