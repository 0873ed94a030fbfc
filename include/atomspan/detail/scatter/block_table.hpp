// A block's partial results in shared memory.
//
// If every key has a slot, the table is direct. If not, it is a cache: a slot goes to the first key
// that asks, which is most likely a frequent one, and other keys are left to global memory. Each
// slot has `width` partials: copies that keep a warp's lanes apart, or the columns of a row.
#pragma once

#include <atomspan/detail/index_rules.hpp>
#include <atomspan/detail/scatter/crew.hpp>
#include <atomspan/detail/scatter/partial.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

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

/// The slots that a thread has updated lie in [first, last].
struct slot_range {
  ATOMSPAN_FUNCTION bool empty() const { return first > last; }
  ATOMSPAN_FUNCTION void include(unsigned slot) {
    first = slot < first ? slot : first;
    last = slot > last ? slot : last;
  }

  unsigned first = ~0U;
  unsigned last = 0;
};

template <class Partial, class Op, class Crew = whole_block>
class block_table {
 public:
  static constexpr unsigned absent = ~0U;

  /// Every thread of the crew must construct it.
  ATOMSPAN_FUNCTION block_table(void* storage, table_shape shape)
      : shape_(shape),
        partials_(static_cast<Partial*>(storage)),
        tags_(reinterpret_cast<unsigned*>(partials_ + shape.slots * shape.width)),
        // Each block has its own hash, so two hot keys do not collide in all of them.
        mixer_((target::block_number() * 0x85ebca6bU + 0x9e3779b9U) | 1U),
        copy_(target::block_thread() % shape.width) {
    const Crew crew = gather();
    for_each_index(crew, shape.slots * shape.width,
                   [&](unsigned i) { partials_[i] = identity<Op, Partial>(); });
    free_slots(crew);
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

  /// Empties a table of copies into sink(key, partial). Every thread of the crew must call it.
  template <class Sink>
  ATOMSPAN_FUNCTION void flush_copies(const Sink& sink) const {
    const Crew crew = gather();
    for_each_index(crew, shape_.slots, [&](unsigned slot) {
      const Partial total = total_of(slot, [](Partial& partial) { return take(partial); });
      if (!is_identity<Op>(total)) sink(key_of(slot), total);
    });
    free_slots(crew);
  }

  /// The same for a table of rows, into sink(key, column, partial).
  template <class Sink>
  ATOMSPAN_FUNCTION void flush_rows(const Sink& sink) const {
    const Crew crew = gather();
    for_each_index(crew, shape_.slots * shape_.width, [&](unsigned i) {
      const Partial partial = take(partials_[i]);
      if (!is_identity<Op>(partial)) sink(key_of(i / shape_.width), i % shape_.width, partial);
    });
    crew.wait();
    free_slots(crew);
  }

  /// Empties at least the `own` slots of a table of copies, while other threads go on using it. It
  /// waits for nobody: they may be at a barrier of the user's, which waits for this thread's end.
  template <class Sink>
  ATOMSPAN_FUNCTION void drain(slot_range own, const Sink& sink) const {
    const target::converged_lanes lanes;
    const bool together = lanes.any(own.last - own.first > shape_.slots / lanes.size());
    if (together) own = {lanes.rank(), shape_.slots - 1};
    for (unsigned slot = own.first; slot <= own.last; slot += together ? lanes.size() : 1) {
      if (shape_.is_cache() && make_relaxed_ref<thread_scope::block>(tags_[slot]) == unclaimed)
        continue;
      const Partial total =
          total_of(slot, [](Partial& partial) { return take_atomically(partial); });
      if (!is_identity<Op>(total)) sink(key_of(slot), total);
    }
  }

 private:
  static constexpr unsigned unclaimed = ~0U;

  ATOMSPAN_FUNCTION Crew gather() const {
    return Crew(shape_.slots == 0 ? nullptr : reinterpret_cast<unsigned*>(partials_));
  }

  template <class Visit>
  ATOMSPAN_FUNCTION static void for_each_index(const Crew& crew, unsigned count,
                                               const Visit& visit) {
    for (unsigned i = crew.rank; i < count; i += crew.size) visit(i);
  }

  ATOMSPAN_FUNCTION void free_slots(const Crew& crew) const {
    if (shape_.is_cache())
      for_each_index(crew, shape_.slots, [&](unsigned slot) { tags_[slot] = unclaimed; });
    crew.wait();
  }

  template <class Take>
  ATOMSPAN_FUNCTION Partial total_of(unsigned slot, const Take& take_copy) const {
    Partial total = identity<Op, Partial>();
    unsigned copy = copy_;  // starting apart spreads the lanes over the banks
    for (unsigned left = shape_.width; left > 0; --left) {
      total = combine<Op>(total, take_copy(partials_[slot * shape_.width + copy]));
      copy = copy + 1 == shape_.width ? 0 : copy + 1;
    }
    return total;
  }

  ATOMSPAN_FUNCTION static Partial take(Partial& held) {
    const Partial partial = held;
    held = identity<Op, Partial>();
    return partial;
  }

  template <class Number>
  ATOMSPAN_FUNCTION static Number take_atomically(Number& held) {
    if constexpr (is_pack<Number>) {
      Number taken{};
      for (int i = 0; i < Number::lanes; ++i) taken.lane[i] = take_atomically(held.lane[i]);
      return taken;
    } else {
      const auto ref = make_relaxed_ref<thread_scope::block>(held);
      const Number blank = identity<Op, Number>();
      return is_identity<Op>(ref.load()) ? blank : ref.exchange(blank);
    }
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

}  // namespace ATOMSPAN_NAMESPACE::detail
