// A block's partial results in shared memory.
//
// If every key has a slot, the table is direct. If not, it is a cache: a slot goes to the first key
// that asks, which is most likely a frequent one, and other keys are left to global memory. Each
// slot has `width` states: copies that keep a warp's lanes apart, or the columns of a row.
#pragma once

#include <atomspan/reduce/crew.hpp>
#include <atomspan/reduce/reducer.hpp>
#include <atomspan/reduce/table_shape.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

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

template <class Reducer, class Crew = whole_block>
class block_table {
  using State = typename Reducer::state;

 public:
  static constexpr unsigned absent = ~0U;

  /// Every thread of the crew must construct it.
  ATOMSPAN_FUNCTION block_table(void* storage, table_shape shape)
      : block_table(storage, shape, target::block_thread() % shape.width) {
    clear();
  }

  /// Not yet cleared. `copy` is the one that this thread updates.
  ATOMSPAN_FUNCTION block_table(void* storage, table_shape shape, unsigned copy)
      : shape_(shape),
        states_(static_cast<State*>(storage)),
        tags_(reinterpret_cast<unsigned*>(states_ + shape.slots * shape.width)),
        // Each block has its own hash, so two hot keys do not collide in all of them.
        mixer_((target::block_number() * 0x85ebca6bU + 0x9e3779b9U) | 1U),
        copy_(copy) {}

  /// Every thread of the crew must call it.
  ATOMSPAN_FUNCTION void clear() const { clear_all_but(absent, gather()); }

  /// Leaves the state at that position as it is.
  template <class Clearers>
  ATOMSPAN_FUNCTION void clear_all_but(unsigned spared, const Clearers& crew) const {
    // Unrolled, since one warp may be doing it all while the others go without.
    const unsigned count = shape_.slots * shape_.width;
    for (unsigned first = crew.rank; first < count; first += 4 * crew.size) {
      ATOMSPAN_UNROLL
      for (unsigned step = 0; step < 4; ++step) {
        const unsigned i = first + step * crew.size;
        if (i < count && i != spared) states_[i] = Reducer::identity();
      }
    }
    free_slots(crew);
  }

  ATOMSPAN_FUNCTION const table_shape& shape() const { return shape_; }
  ATOMSPAN_FUNCTION State* at(unsigned position) const { return states_ + position; }
  ATOMSPAN_FUNCTION State& own_copy(unsigned slot) const {
    return *at(slot * shape_.width + copy_);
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

  ATOMSPAN_FUNCTION void update(unsigned slot, unsigned column, State state) const {
    Reducer::template commit<thread_scope::block, assume::nothing>(
        states_ + (slot * shape_.width + column), state);
  }

  /// Updates this thread's copy.
  ATOMSPAN_FUNCTION void update(unsigned slot, State state) const { update(slot, copy_, state); }

  /// False if the key has no slot.
  template <class Key>
  ATOMSPAN_FUNCTION bool try_update(Key key, State state) const {
    const unsigned slot = find(key);
    if (slot != absent) update(slot, state);
    return slot != absent;
  }

  /// Empties a table of copies into sink(key, state). Every thread of the crew must call it.
  template <class Sink>
  ATOMSPAN_FUNCTION void flush_copies(const Sink& sink) const {
    const Crew crew = gather();
    for_each_index(crew, shape_.slots, [&](unsigned slot) {
      const State total = total_of(slot, [](State& state) { return take(state); });
      if (!Reducer::is_identity(total)) sink(key_of(slot), total);
    });
    free_slots(crew);
  }

  /// The same for a table of rows, into sink(key, column, state).
  template <class Sink>
  ATOMSPAN_FUNCTION void flush_rows(const Sink& sink) const {
    const Crew crew = gather();
    for_each_index(crew, shape_.slots * shape_.width, [&](unsigned i) {
      const State state = take(states_[i]);
      if (!Reducer::is_identity(state)) sink(key_of(i / shape_.width), i % shape_.width, state);
    });
    crew.wait();
    free_slots(crew);
  }

  /// Empties at least the `own` slots of a table of copies, while other threads go on using it. It
  /// waits for nobody: they may be at a barrier of the user's, which waits for this thread's end.
  template <class Sink>
  ATOMSPAN_FUNCTION void drain(slot_range own, const Sink& sink) const {
    const these_lanes crew{};
    crew.wait();
    const bool together = crew.lanes.where(own.last - own.first > shape_.slots / crew.size) != 0;
    if (together) own = {crew.rank, shape_.slots - 1};
    for (unsigned slot = own.first; slot <= own.last; slot += together ? crew.size : 1) {
      if (shape_.is_cache() && make_relaxed_ref<thread_scope::block>(tags_[slot]) == unclaimed)
        continue;
      const State total = total_of(slot, [](State& state) { return Reducer::take(state); });
      if (!Reducer::is_identity(total)) sink(key_of(slot), total);
    }
  }

 private:
  static constexpr unsigned unclaimed = ~0U;

  ATOMSPAN_FUNCTION Crew gather() const {
    return Crew(shape_.slots == 0 ? nullptr : reinterpret_cast<unsigned*>(states_));
  }

  ATOMSPAN_FUNCTION static void for_each_index(const auto& crew, unsigned count,
                                               const auto& visit) {
    for (unsigned i = crew.rank; i < count; i += crew.size) visit(i);
  }

  ATOMSPAN_FUNCTION void free_slots(const auto& crew) const {
    if (shape_.is_cache())
      for_each_index(crew, shape_.slots, [&](unsigned slot) { tags_[slot] = unclaimed; });
    crew.wait();
  }

  template <class Take>
  ATOMSPAN_FUNCTION State total_of(unsigned slot, const Take& take_copy) const {
    State total = Reducer::identity();
    unsigned copy = copy_;  // starting apart spreads the lanes over the banks
    for (unsigned left = shape_.width; left > 0; --left) {
      total = Reducer::combine(total, take_copy(states_[slot * shape_.width + copy]));
      copy = copy + 1 == shape_.width ? 0 : copy + 1;
    }
    return total;
  }

  ATOMSPAN_FUNCTION static State take(State& held) {
    const State state = held;
    held = Reducer::identity();
    return state;
  }

  ATOMSPAN_FUNCTION unsigned scramble(unsigned tag) const { return tag * mixer_ >> 15; }

  ATOMSPAN_FUNCTION index_t key_of(unsigned slot) const {
    if (!shape_.is_cache()) return slot;
    const unsigned tag = tags_[slot];
    return index_t{tag} << shape_.cache_bits | ((slot - scramble(tag)) & (shape_.slots - 1));
  }

  table_shape shape_;
  State* states_;
  unsigned* tags_;
  unsigned mixer_;
  unsigned copy_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
