// Gathers each bucket in one block's shared memory, in as few passes as its elements need.
#pragma once

#include <atomspan/scatter/bucket_commit.hpp>
#include <atomspan/scatter/bucket_helpers.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Tally, class Output>
class bucket_gatherer {
  using Number = typename Tally::number;
  using notes = block_notes<bucket_notes>;

 public:
  ATOMSPAN_DEVICE bucket_gatherer(const bucket_plan& plan, const call_state& call,
                                  const Output& out, Number one_value)
      : plan_(plan),
        call_(call),
        out_(out),
        one_value_(one_value),
        table_(notes::template rest<void>(), plan.table_bytes, window_of(plan, *call.notes),
               plan.terms) {}

  ATOMSPAN_DEVICE void run(bool helps) {
    part_ = helps ? find_helped_part(plan_, call_) : bucket_part{blockIdx.x};
    if (part_.step == 0) return;
    has_entries_ = !helps && entries().are_complete();
    const index_t terms = has_entries_ ? entries().size()
                                       : call_.at<index_t>(plan_.counts)[part_.bucket] / part_.step;
    if (terms == 0 && !helps) return;
    // A heavy bucket has more terms than the others, but seldom more elements.
    auto expected = static_cast<unsigned>(terms < plan_.heavy_terms ? terms : plan_.heavy_terms);
    const unsigned places = plan_.map.places();
    unsigned step = places;
    while (step > table_.most_direct &&
           index_t{expected} * step / places > table_.most_hashed * 3 / 4)
      step /= 2;

    for (unsigned first = 0; first < places;) {
      const unsigned count = places - first < step ? places - first : step;
      const pass_result done = gather(first, count, expected);
      if (done.is_too_full) {
        step = step > table_.most_direct ? step / 2 : step;
        expected = ~0U;
        continue;
      }
      if (helps) {
        entries().leave();
      } else {
        bucket_commit<Tally, Output>(table_, plan_.map, part_.bucket, out_).run();
      }
      first = done.next_place;
    }
  }

 private:
  struct pass_result {
    unsigned next_place;
    bool is_too_full;
  };

  ATOMSPAN_DEVICE static digit_window window_of(const bucket_plan& plan, const call_notes& call) {
    if constexpr (Tally::is_exact) {
      const int base = call.positions.empty() ? 0 : call.positions.least();
      const int count_bits =
          64 - platform::leading_zeros(static_cast<unsigned long long>(plan.terms));
      return {base, Tally::term::words_for(call.positions.greatest() - base, count_bits),
              call.has_specials != 0};
    } else {
      return {};
    }
  }

  ATOMSPAN_DEVICE bucket_entries<Tally> entries() const { return {plan_, call_, table_, part_}; }

  /// One pass over the terms or the entries, for the places that it names.
  ATOMSPAN_DEVICE pass_result gather(unsigned first, unsigned count, unsigned expected) {
    bucket_notes& own = notes::get().own;
    __syncthreads();
    if (threadIdx.x == 0) {
      own.next_place = plan_.map.places();
      own.too_full = own.reading.taken = own.reading.aside = 0;
    }
    table_.open(first, count, expected);
    __syncthreads();
    unsigned past = ~0U;  // the least place beyond, from the end of these
    // Every lane calls it.
    const auto slot_of = [&](unsigned place, bool is_wanted) ATOMSPAN_INLINED {
      unsigned slot = table_.absent;
      if (is_wanted && place - first < count) {
        slot = table_.find(place);
        if (slot == table_.absent) store_word<thread_scope::block>(own.too_full, 1);
      } else if (is_wanted && place - first - count < past) {
        past = place - first - count;
      }
      meet_warp();
      return slot;
    };
    if (has_entries_) {
      entries().add_to_table(slot_of);
    } else {
      add_terms(slot_of, count == plan_.map.places() && !table_.is_hashed());
    }
    if (past < plan_.map.places())
      store_with<thread_scope::block>(minimum_op{}, own.next_place, first + count + past);
    __syncthreads();
    return {own.next_place, own.too_full != 0};
  }

  template <class SlotOf>
  ATOMSPAN_DEVICE void add_terms(const SlotOf& slot_of, bool places_are_slots) const {
    const shared_tallies<Tally>& tallies = table_.tallies;
    held_amount<Tally> held(tallies);
    [[maybe_unused]] held_count counted;
    const auto add_group = [&](sorted_group<Number> terms) ATOMSPAN_INLINED {
      unsigned slots[group_size];
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) slots[i] = terms.place(i, plan_.map.places() - 1);
      [[maybe_unused]] unsigned counting = terms.members;
      if (!places_are_slots || table_.window.has_specials) {
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          const unsigned slot = slot_of(slots[i], (terms.members >> i & 1U) != 0);
          if (slot == table_.absent) counting &= ~(1U << i);
          if (slot == table_.absent || add_if_special(slot, terms.values.item[i]))
            terms.members &= ~(1U << i);
          slots[i] = slot == table_.absent ? 0 : slot;
        }
      }
      if constexpr (Tally::averages) {
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          if ((counting >> i & 1U) != 0) counted.add(tallies, table_.count_at(slots[i]));
        }
      }
      tally_update<Tally> updates[group_size];
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i)
        updates[i] = update_of(slots[i], terms.values.item[i], (terms.members >> i & 1U) != 0);
      held.add(tallies, slots, updates, places_are_slots);
    };
    detail::read_bucket(plan_, call_, part_, one_value_, notes::get().own.reading, add_group);
    held.release(tallies);
    if constexpr (Tally::averages) counted.release(tallies);
  }

  ATOMSPAN_DEVICE bool add_if_special([[maybe_unused]] unsigned slot,
                                      [[maybe_unused]] Number value) const {
    if constexpr (Tally::is_exact) {
      if (magnitude_bits(value) >= infinity_bits<Number>) {
        store_with<thread_scope::block>(or_op{}, table_.tallies.words[table_.tallies.digits + slot],
                                        split_float<Number>(value).kinds());
        return true;
      }
    }
    return false;
  }

  ATOMSPAN_DEVICE tally_update<Tally> update_of(unsigned slot, Number value, bool is_member) const {
    if constexpr (Tally::is_exact) {
      return table_.tallies.update_of(slot, is_member ? value : Number{}, table_.window.base);
    } else {
      return {table_.tallies.words + slot,
              is_member ? Tally::reducer::lift(value) : Tally::no_amount(), is_member};
    }
  }

  const bucket_plan& plan_;
  const call_state& call_;
  const Output& out_;
  Number one_value_;
  bucket_table<Tally> table_;
  bucket_part part_{};
  bool has_entries_ = false;  // which the owner reads in place of the terms
};

template <class Tally, class Output>
static __global__ void __launch_bounds__(scatter_threads, 1)
    gather_buckets(bucket_plan plan, call_state call, Output out, typename Tally::number one_value,
                   bool helps) {
  platform::follow_last_kernel();
  if (call.notes->has_bad_index() || !(Tally::gathers || call.notes->prefers_buckets != 0)) return;
  bucket_gatherer<Tally, Output>(plan, call, out, one_value).run(helps);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
