// A block's partial results in shared memory.
//
// If every key has a slot, the table is direct. If not, it is a cache: a slot goes to the first key
// that asks, which is most likely a frequent one, and other keys are left to global memory. Each
// slot has `width` partials: copies that keep a warp's lanes apart, or the columns of a row.
#pragma once

#include <atomspan/detail/index_rules.hpp>
#include <atomspan/detail/scatter/partial.hpp>

namespace atomspan::detail {

struct table_shape {
  unsigned slots = 0;  // none: there is no table
  unsigned width = 1;
  int cache_bits = -1;  // slots is 2^cache_bits, if it is a cache

  ATOMSPAN_FUNCTION constexpr bool is_cache() const { return cache_bits >= 0; }

  template <class Partial>
  ATOMSPAN_FUNCTION constexpr lib::size_t bytes() const {
    return slots * (width * sizeof(Partial) + (is_cache() ? sizeof(unsigned) : 0));
  }
};

/// The largest table for `keys` keys, with slots of `width`, that fits in `bytes`.
template <class Partial>
ATOMSPAN_FUNCTION constexpr table_shape table_of_width(index_t keys, index_t width, index_t bytes) {
  const index_t room = bytes / static_cast<index_t>(sizeof(Partial)) / width;
  if (room == 0) return {};
  if (keys <= room) return {static_cast<unsigned>(keys), static_cast<unsigned>(width)};
  table_shape cache{1, static_cast<unsigned>(width), 0};
  if (static_cast<index_t>(cache.bytes<Partial>()) > bytes) return {};
  for (; 2 * static_cast<index_t>(cache.bytes<Partial>()) <= bytes; cache.slots *= 2)
    ++cache.cache_bits;
  return cache;
}

inline constexpr unsigned bank_count = 32;

/// The same for single elements, with as many copies as help: up to one for each bank.
template <class Partial>
ATOMSPAN_FUNCTION table_shape table_with_copies(index_t keys, index_t bytes) {
  const index_t fitting = bytes / static_cast<index_t>(sizeof(Partial)) / (keys > 0 ? keys : 1);
  // A cache has one, since every copy would cost it keys.
  const index_t copies = fitting == 0 ? 1 : (fitting < bank_count ? fitting : bank_count);
  return table_of_width<Partial>(keys, copies, bytes);
}

template <class Partial, class Op>
class block_table {
 public:
  static constexpr unsigned absent = ~0U;

  /// Every thread of the block must construct it.
  ATOMSPAN_FUNCTION block_table(void* storage, table_shape shape)
      : shape_(shape),
        partials_(static_cast<Partial*>(storage)),
        tags_(reinterpret_cast<unsigned*>(partials_ + shape.slots * shape.width)),
        // Each block has its own hash, so two hot keys do not collide in all of them.
        mixer_((target::block_number() * 0x85ebca6bU + 0x9e3779b9U) | 1U),
        copy_(target::block_thread() % shape.width) {
    for_each_index(shape.slots * shape.width,
                   [&](unsigned i) { partials_[i] = identity<Op, Partial>(); });
    free_slots();
  }

  ATOMSPAN_FUNCTION bool is_direct() const { return !shape_.is_cache() && shape_.slots != 0; }

  /// The key's slot, or `absent`. A 32-bit key must not be the largest.
  template <class Key>
  ATOMSPAN_FUNCTION unsigned find(Key key) const {
    if (!shape_.is_cache()) return is_direct() ? static_cast<unsigned>(key) : absent;
    // The low bits choose the slot, so the high ones are enough to know the key again.
    if (sizeof(Key) > sizeof(unsigned) && key >> shape_.cache_bits >= unclaimed) return absent;
    const auto tag = static_cast<unsigned>(key >> shape_.cache_bits);
    const unsigned slot = (static_cast<unsigned>(key) + scramble(tag)) & (shape_.slots - 1);
    const auto holder = make_relaxed_ref<thread_scope::block>(tags_[slot]);
    unsigned held = holder.load();
    if (held == unclaimed && holder.compare_exchange_strong(held, tag)) return slot;
    return held == tag ? slot : absent;
  }

  ATOMSPAN_FUNCTION void update(unsigned slot, unsigned column, Partial partial) const {
    commit_number<thread_scope::block, assume::nothing, Op>(
        partials_ + (slot * shape_.width + column), partial);
  }

  /// Updates this thread's copy.
  ATOMSPAN_FUNCTION void update(unsigned slot, Partial partial) const {
    update(slot, copy_, partial);
  }

  /// False if the key has no slot.
  template <class Key>
  ATOMSPAN_FUNCTION bool try_update(Key key, Partial partial) const {
    const unsigned slot = find(key);
    if (slot != absent) update(slot, partial);
    return slot != absent;
  }

  /// Empties a table of copies into sink(key, partial). Every thread of the block must call it.
  template <class Sink>
  ATOMSPAN_FUNCTION void flush_copies(const Sink& sink) const {
    target::block_barrier();
    for_each_index(shape_.slots, [&](unsigned slot) {
      Partial total = identity<Op, Partial>();
      unsigned copy = copy_;  // starting apart spreads the lanes over the banks
      for (unsigned left = shape_.width; left > 0; --left) {
        total = combine<Op>(total, take(slot * shape_.width + copy));
        copy = copy + 1 == shape_.width ? 0 : copy + 1;
      }
      if (!is_identity<Op>(total)) sink(key_of(slot), total);
    });
    free_slots();
  }

  /// The same for a table of rows, into sink(key, column, partial).
  template <class Sink>
  ATOMSPAN_FUNCTION void flush_rows(const Sink& sink) const {
    target::block_barrier();
    for_each_index(shape_.slots * shape_.width, [&](unsigned i) {
      const Partial partial = take(i);
      if (!is_identity<Op>(partial)) sink(key_of(i / shape_.width), i % shape_.width, partial);
    });
    target::block_barrier();
    free_slots();
  }

 private:
  static constexpr unsigned unclaimed = ~0U;

  template <class Visit>
  ATOMSPAN_FUNCTION static void for_each_index(unsigned count, const Visit& visit) {
    for (unsigned i = target::block_thread(); i < count; i += target::block_threads()) visit(i);
  }

  ATOMSPAN_FUNCTION void free_slots() const {
    if (shape_.is_cache())
      for_each_index(shape_.slots, [&](unsigned slot) { tags_[slot] = unclaimed; });
    target::block_barrier();
  }

  ATOMSPAN_FUNCTION Partial take(unsigned i) const {
    const Partial partial = partials_[i];
    partials_[i] = identity<Op, Partial>();
    return partial;
  }

  ATOMSPAN_FUNCTION unsigned scramble(unsigned tag) const { return tag * mixer_ >> 15; }

  ATOMSPAN_FUNCTION index_t key_of(unsigned slot) const {
    if (!shape_.is_cache()) return slot;
    const unsigned tag = tags_[slot];
    return index_t{tag} << shape_.cache_bits | ((slot - scramble(tag)) & (shape_.slots - 1));
  }

  table_shape shape_;
  Partial* partials_;
  unsigned* tags_;
  unsigned mixer_;
  unsigned copy_;
};

}  // namespace atomspan::detail
