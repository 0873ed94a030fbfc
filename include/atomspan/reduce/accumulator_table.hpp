// A block's table in a user's kernel, which may have too few updates, or too cheap ones, to pay for
// clearing and reading it.
//
// A small table is cleared at once. A large one stays closed until a warp sees updates that would
// gain by it, and that warp then clears it while the others carry on without. The user's storage
// may have no word to spare, so one slot serves as the gate and takes no updates.
#pragma once

#include <atomspan/reduce/block_table.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Reducer>
class accumulator_table {
  using State = typename Reducer::state;
  using table = block_table<Reducer, remaining_threads>;

 public:
  static constexpr unsigned absent = table::absent;

  /// Every remaining thread must construct it.
  ATOMSPAN_FUNCTION accumulator_table(void* storage, index_t bytes, index_t keys)
      : accumulator_table(storage, shape_for(keys, bytes)) {}

  /// Whether every key has a slot, in which a warp's lanes do not hold each other up.
  ATOMSPAN_FUNCTION bool is_roomy() const {
    return table_.shape().width >= (Reducer::retries ? bank_count / 4 : 2);
  }

  /// To be asked once for each update. Until it is true, they go straight to the output.
  ATOMSPAN_FUNCTION bool is_open(index_t key) {
    return until_look_ == 0 || (--until_look_ == 0 && opens_for(key));
  }

  /// The key's slot in an open table, or `absent`.
  ATOMSPAN_FUNCTION unsigned find(index_t key) const {
    const unsigned slot = table_.find(key);
    return slot == gate_ ? absent : slot;
  }

  ATOMSPAN_FUNCTION void update(unsigned slot, State state) {
    table_.update(slot, state);
    unflushed_.include(slot);
  }

  /// This thread's copy of a slot, for an update that it makes itself.
  ATOMSPAN_FUNCTION State& claim(unsigned slot) {
    unflushed_.include(slot);
    return table_.own_copy(slot);
  }

  /// Empties the table into sink(key, state). Every remaining thread must call it.
  template <class Sink>
  ATOMSPAN_FUNCTION void flush(const Sink& sink) {
    unflushed_ = {};
    if (gate_ != absent) {
      remaining_threads::wait();
      // The second barrier keeps the kernel from reusing the storage before all have looked.
      if (gate().load() == closed()) return remaining_threads::wait();
    }
    table_.flush_copies(sink);
  }

  /// Empties at least this thread's part of it. After a flush that leaves the storage alone.
  template <class Sink>
  ATOMSPAN_FUNCTION void drain(const Sink& sink) const {
    if (!unflushed_.empty()) table_.drain(unflushed_, sink);
  }

 private:
  static constexpr unsigned updates_between_looks = 8;

  // The more blocks there are, the fewer updates each is likely to have. A grid's tables may hold
  // this many states, a few microseconds' work, before anything is known of its updates.
  static constexpr int grid_budget_bits = 23;

  ATOMSPAN_FUNCTION static unsigned small_size() { return 4 * target::block_threads(); }

  /// Copies keep a warp's lanes apart, but each must be cleared and read.
  ATOMSPAN_FUNCTION static table_shape shape_for(index_t keys, index_t bytes) {
    table_shape shape = table_of_width<State>(keys, 1, bytes);
    if (shape.is_cache() || shape.slots == 0 || shape.slots > small_size()) return shape;
    for (unsigned twice = 2 * shape.slots; shape.width < bank_count; twice *= 2) {
      const bool cheap = twice <= small_size() || budgets_for(twice) == 0;
      if (!cheap || twice > bytes / static_cast<index_t>(sizeof(State))) break;
      shape.width *= 2;
    }
    return shape;
  }

  ATOMSPAN_FUNCTION static lib::uint64_t budgets_for(unsigned states) {
    return target::grid_blocks() * states >> grid_budget_bits;
  }

  ATOMSPAN_FUNCTION accumulator_table(void* storage, table_shape shape)
      : table_(storage, shape, target::block_thread() & (shape.width - 1)) {
    if (shape.slots <= small_size()) {
      table_.clear();
      return;
    }
    // Each block has its own, so no key goes without a slot in all of them.
    const lib::uint64_t fraction = target::block_number() * 0x9e3779b1U;
    gate_ = static_cast<unsigned>(fraction * shape.slots >> 32);
    const lib::uint64_t budgets = budgets_for(shape.slots);
    until_look_ = 2 + (budgets < 16 ? static_cast<unsigned>(budgets) : 16);
    remaining_threads::wait();
    gate().store(closed());
    remaining_threads::wait();
  }

  // An open gate looks like a slot that nobody has updated.
  ATOMSPAN_FUNCTION static unsigned opened() {
    const State blank = Reducer::identity();
    return read_bytes<unsigned>(&blank);
  }
  ATOMSPAN_FUNCTION static unsigned opening() { return opened() ^ 1U; }
  ATOMSPAN_FUNCTION static unsigned closed() { return opened() ^ 2U; }

  ATOMSPAN_FUNCTION auto gate() const {
    return make_relaxed_ref<thread_scope::block>(*reinterpret_cast<unsigned*>(table_.at(gate_)));
  }

  /// Keys in order are cheap without a table, unless it is one key again and again. Others gain
  /// by a slot for each, but by a cache only if some repeat.
  ATOMSPAN_FUNCTION bool would_gain(const these_lanes& crew, unsigned key) {
    const unsigned step = key - read_previous(crew.lanes, key);
    const bool stays = key == last_seen_;
    last_seen_ = key;
    const auto most = [&](bool condition) ATOMSPAN_INLINED {
      return 4 * static_cast<unsigned>(target::count_of(crew.lanes.where(condition))) >=
             3 * crew.size;
    };
    if (most(step <= 1)) return most(step == 0 && stays);
    return !table_.shape().is_cache() ||
           crew.lanes.where(!is_last_of(crew.lanes.matching(key))) != 0;
  }

  /// True if the table is open, by this warp's work or another's.
  ATOMSPAN_FUNCTION bool opens_for(index_t key) {
    const these_lanes crew{};
    const bool gains = would_gain(crew, static_cast<unsigned>(key));
    unsigned seen = gate().load(order::acquire);
    const bool won = gains && seen == closed() && crew.rank == 0 &&
                     gate().compare_exchange_strong(seen, opening());
    if (crew.lanes.where(won) == 0) {
      if (seen != opened()) until_look_ = gains || seen == opening() ? 1 : updates_between_looks;
      return seen == opened();
    }

    if (won) {
      const State blank = Reducer::identity();
      constexpr auto word = sizeof(unsigned);
      ATOMSPAN_MEMCPY(reinterpret_cast<char*>(table_.at(gate_)) + word,
                      reinterpret_cast<const char*>(&blank) + word, sizeof blank - word);
    }
    table_.clear_all_but(gate_, crew);
    if (won) gate().store(opened(), order::release);
    return true;
  }

  table table_;
  slot_range unflushed_;
  unsigned gate_ = absent;
  unsigned until_look_ = 0;  // updates until this thread looks at the gate; 0 once it is open
  unsigned last_seen_ = ~0U;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
