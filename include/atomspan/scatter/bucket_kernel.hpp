// Gathers each bucket in one block's shared memory, and commits its elements.
//
// A bucket with far more than its share is first spread over helpers, in a launch of their own.
// They leave an entry for each element that they met, and the owner adds those up instead.
#pragma once

#include <atomspan/scatter/bucket_reader.hpp>
#include <atomspan/scatter/bucket_table.hpp>
#include <atomspan/scatter/commit.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Tally, class Output>
class bucket_gatherer {
  using Number = typename Tally::number;
  using word = typename Tally::word;

  struct pass_notes {
    unsigned taken;       // of the tiles
    unsigned next_place;  // the least that lies past this pass
    unsigned too_full;
    unsigned first_entry;
    unsigned long long heavy_terms;
    bucket_part part;
  };
  using notes = block_notes<pass_notes>;

 public:
  ATOMSPAN_DEVICE bucket_gatherer(const bucket_plan& plan, const call_state& call,
                                  const Output& out, Number one_value)
      : plan_(plan),
        call_(call),
        out_(out),
        one_value_(one_value),
        table_(notes::template rest<void>(), plan.table_bytes, window_of(plan, *call.notes)) {}

  ATOMSPAN_DEVICE void run(bool helps) {
    part_ = helps ? find_part() : bucket_part{blockIdx.x};
    if (part_.step == 0) return;
    index_t terms = counts()[part_.bucket] / part_.step;
    if (!helps) {
      const heavy_bucket heavy = heavy_record();
      if (heavy.helpers != 0 && heavy.entries <= room_for_entries(heavy))
        terms = entries_ = heavy.entries;
      if (terms == 0) return;
    }
    // A heavy bucket has more terms than the others, but seldom more elements.
    auto expected = static_cast<unsigned>(terms < plan_.heavy_terms ? terms : plan_.heavy_terms);
    const unsigned places = plan_.map.places();
    unsigned step = places;
    while (step > table_.most_direct &&
           index_t{expected} * step / places > table_.most_hashed * 3 / 4)
      step /= 2;

    for (unsigned first = 0; first < places;) {
      const unsigned count = places - first < step ? places - first : step;
      const pass_notes done = gather(first, count, expected);
      if (done.too_full != 0) {
        step = step > table_.most_direct ? step / 2 : step;
        expected = ~0U;
        continue;
      }
      helps ? leave_entries() : commit();
      first = done.next_place;
    }
  }

 private:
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

  ATOMSPAN_DEVICE const index_t* counts() const { return call_.at<index_t>(plan_.counts); }
  ATOMSPAN_DEVICE heavy_bucket& heavy_record() const {
    return call_.at<heavy_bucket>(plan_.heavy)[part_.bucket];
  }

  /// Each heavy bucket gets one helper, and its share of the rest. The step is 0 for one left over.
  ATOMSPAN_DEVICE bucket_part find_part() const {
    pass_notes& own = notes::get().own;
    if (threadIdx.x == 0) own = {0, 0, 0, 0, 0, {0, 0, 0}};
    __syncthreads();
    const unsigned buckets = plan_.map.buckets();
    const auto heavy_count = [&](unsigned bucket) ATOMSPAN_INLINED {
      const index_t count = bucket < buckets ? counts()[bucket] : 0;
      return static_cast<unsigned long long>(count > plan_.heavy_terms ? count : 0);
    };
    for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += blockDim.x) {
      if (heavy_count(bucket) == 0) continue;
      store_with<thread_scope::block>(add_op{}, own.heavy_terms, heavy_count(bucket));
      store_with<thread_scope::block>(add_op{}, own.taken, 1U);
    }
    __syncthreads();
    unsigned given = 0;
    for (unsigned first = 0; first < buckets && own.taken != 0; first += blockDim.x) {
      const unsigned bucket = first + threadIdx.x;
      const unsigned long long count = heavy_count(bucket);
      const auto parts = static_cast<unsigned>(
          count == 0 ? 0 : 1 + count * (plan_.helpers - own.taken) / own.heavy_terms);
      const running_sum sum = notes::get().sum(parts);
      const unsigned part = blockIdx.x - given - sum.before;
      if (part < parts) own.part = {bucket, part, parts};
      given += sum.total;
    }
    __syncthreads();
    return own.part;
  }

  // A bucket's helpers share one list of entries: all the words of each, and then the places.

  ATOMSPAN_DEVICE unsigned room_for_entries(heavy_bucket heavy) const {
    return static_cast<unsigned>(heavy.helpers * plan_.helper_bytes) /
           (4 + static_cast<unsigned>(table_.planes()) * unsigned{sizeof(word)});
  }
  ATOMSPAN_DEVICE sum_words<word> entry_words(heavy_bucket heavy, unsigned entry) const {
    return {call_.at<word>(plan_.entries + heavy.first_helper * plan_.helper_bytes) + entry,
            room_for_entries(heavy)};
  }
  ATOMSPAN_DEVICE unsigned* entry_places(heavy_bucket heavy) const {
    return reinterpret_cast<unsigned*>(&entry_words(heavy, 0)[table_.planes()]);
  }

  /// One pass over the terms or the entries, for the places that it names.
  ATOMSPAN_DEVICE pass_notes gather(unsigned first, unsigned count, unsigned expected) {
    pass_notes& own = notes::get().own;
    __syncthreads();
    if (threadIdx.x == 0) own = {0, plan_.map.places(), 0, 0, 0, {}};
    table_.open(first, count, expected);
    __syncthreads();
    unsigned past = ~0U;  // the least place beyond, from the end of these
    // Every lane calls it.
    const auto slot_of = [&](unsigned place, bool is_wanted) ATOMSPAN_INLINED {
      unsigned slot = table_.absent;
      if (is_wanted && place - first < count) {
        slot = table_.find(place);
        if (slot == table_.absent) make_relaxed_ref<thread_scope::block>(own.too_full).store(1);
      } else if (is_wanted && place - first - count < past) {
        past = place - first - count;
      }
      meet_warp();
      return slot;
    };
    if (entries_ != 0) {
      add_entries(slot_of);
    } else {
      add_terms(slot_of, count == plan_.map.places() && !table_.is_hashed());
    }
    if (past < plan_.map.places())
      store_with<thread_scope::block>(minimum_op{}, own.next_place, first + count + past);
    __syncthreads();
    return own;
  }

  template <class SlotOf>
  ATOMSPAN_DEVICE void add_terms(const SlotOf& slot_of, bool places_are_slots) const {
    const shared_tallies<Tally>& tallies = table_.tallies;
    held_amount<Tally> held(tallies);
    const auto add_group = [&](sorted_group<Number> terms) ATOMSPAN_INLINED {
      unsigned slots[group_size];
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) slots[i] = terms.place(i, plan_.map.places() - 1);
      if (!places_are_slots || table_.window.has_specials) {
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          const unsigned slot = slot_of(slots[i], (terms.members >> i & 1U) != 0);
          if (slot == table_.absent || add_if_special(slot, terms.values.item[i]))
            terms.members &= ~(1U << i);
          slots[i] = slot == table_.absent ? 0 : slot;
        }
      }
      tally_update<Tally> updates[group_size];
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i)
        updates[i] = update_of(slots[i], terms.values.item[i], (terms.members >> i & 1U) != 0);
      held.add(tallies, slots, updates, places_are_slots);
    };
    detail::read_bucket(plan_, call_, part_, one_value_, notes::get().own.taken, add_group);
    held.release(tallies);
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

  template <class SlotOf>
  ATOMSPAN_DEVICE void add_entries(const SlotOf& slot_of) const {
    const heavy_bucket heavy = heavy_record();
    const shared_tallies<Tally>& tallies = table_.tallies;
    // Several at a time, or each would wait for its own loads.
    constexpr unsigned batch = group_size;
    const sum_words<word> words = entry_words(heavy, 0);
    for (unsigned first = threadIdx.x; first - threadIdx.x < entries_;
         first += batch * blockDim.x) {
      unsigned slots[batch];
      const auto entry = [&](unsigned i) ATOMSPAN_INLINED {
        return first + i * blockDim.x < entries_ ? first + i * blockDim.x : 0;
      };
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < batch; ++i) slots[i] = entry_places(heavy)[entry(i)];
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < batch; ++i)
        slots[i] = slot_of(slots[i], first + i * blockDim.x < entries_);
      ATOMSPAN_NO_UNROLL
      for (int plane = 0; plane < table_.planes(); ++plane) {
        word added[batch];
        ATOMSPAN_UNROLL
        for (unsigned i = 0; i < batch; ++i) added[i] = (&words[plane])[entry(i)];
        ATOMSPAN_UNROLL
        for (unsigned i = 0; i < batch; ++i) {
          if (slots[i] != table_.absent && !Tally::is_blank(added[i]))
            tallies.merge(tallies.words + static_cast<unsigned>(plane) * tallies.slots + slots[i],
                          added[i]);
        }
      }
    }
  }

  ATOMSPAN_DEVICE void leave_entries() const {
    const heavy_bucket heavy{blockIdx.x - part_.first, part_.step, 0};
    unsigned own = 0;
    ATOMSPAN_NO_UNROLL
    for (unsigned slot = threadIdx.x; slot < table_.tallies.slots; slot += blockDim.x)
      own += table_.is_used(slot) ? 1U : 0U;
    const running_sum sum = notes::get().sum(own);
    if (threadIdx.x == 0) {
      heavy_bucket& record = heavy_record();
      notes::get().own.first_entry = fetch_add<thread_scope::device>(record.entries, sum.total);
      if (part_.first == 0) {
        record.first_helper = heavy.first_helper;
        record.helpers = heavy.helpers;
      }
    }
    __syncthreads();
    unsigned entry = notes::get().own.first_entry + sum.before;
    if (entry + own > room_for_entries(heavy)) return;
    ATOMSPAN_NO_UNROLL
    for (unsigned slot = threadIdx.x; slot < table_.tallies.slots; slot += blockDim.x) {
      if (!table_.is_used(slot)) continue;
      ATOMSPAN_NO_UNROLL
      for (int plane = 0; plane < table_.planes(); ++plane)
        entry_words(heavy, entry)[plane] = table_.words_of(slot)[plane];
      entry_places(heavy)[entry++] = table_.place_of(slot);
    }
  }

  ATOMSPAN_DEVICE Number* element_of(unsigned slot) const {
    return out_.at(plan_.map.key_of(part_.bucket, table_.place_of(slot)));
  }

  /// A thread first looks which of its slots are used, so that few lanes idle in a sparse table.
  ATOMSPAN_DEVICE void commit() const {
    constexpr unsigned looks = 32;
    const unsigned slots = table_.tallies.slots;
    for (unsigned first = threadIdx.x; first < slots; first += looks * blockDim.x) {
      unsigned used = 0;
      ATOMSPAN_NO_UNROLL
      for (unsigned i = 0; i < looks && first + i * blockDim.x < slots; ++i)
        used |= table_.is_used(first + i * blockDim.x) ? 1U << i : 0;
      while (used != 0) used = commit_some(first, used);
    }
  }

  /// Of the slots that `used` counts from `first`. Returns those that are left.
  ATOMSPAN_DEVICE unsigned commit_some(unsigned first, unsigned used) const {
    const auto highest = [&](unsigned bits) ATOMSPAN_INLINED {
      return static_cast<unsigned>(63 - platform::leading_zeros(bits));
    };
    const unsigned all = used;
    unsigned slots[group_size] = {};
    Number* elements[group_size] = {};
    Number seen[group_size] = {};
    unsigned due = 0;
    ATOMSPAN_UNROLL
    for (int j = 0; j < group_size; ++j) {
      if (used == 0) break;
      slots[j] = first + highest(used) * blockDim.x;
      used ^= 1U << highest(used);
      due |= 1U << j;
      elements[j] = element_of(slots[j]);
      seen[j] = detail::load_element(elements[j]);
    }
    due = detail::try_commit(elements, seen, due,
                             [&](Number(&values)[group_size], unsigned asked)
                                 ATOMSPAN_INLINED { return try_apply(values, asked, slots); });
    ATOMSPAN_NO_UNROLL
    for (unsigned rest = all; due != 0; rest ^= 1U << highest(rest), due >>= 1) {
      if ((due & 1U) != 0) commit_slowly(first + highest(rest) * blockDim.x);
    }
    return used;
  }

  ATOMSPAN_DEVICE int kinds_in(unsigned slot) const {
    return table_.window.has_specials ? table_.words_of(slot)[table_.window.words] : 0;
  }

  ATOMSPAN_DEVICE unsigned try_apply(Number (&values)[group_size], unsigned due,
                                     const unsigned (&slots)[group_size]) const {
    if constexpr (Tally::is_exact) {
      if (!fits_doubles<Number>(table_.window)) return due;
      unsigned left = 0;
      ATOMSPAN_UNROLL
      for (int j = 0; j < group_size; ++j) {
        if ((due >> j & 1U) == 0) continue;
        const expansion sum = expansion_of<Number>(table_.words_of(slots[j]), table_.window);
        Number one[1] = {values[j]};
        left |= (kinds_in(slots[j]) != 0
                     ? 1
                     : round_all_onto(one, 1, [&](int /*j*/) ATOMSPAN_INLINED { return sum; }))
                << j;
        values[j] = one[0];
      }
      return left;
    } else {
      return apply_all_onto<typename Tally::reducer>(
          values, due, [&](int j) ATOMSPAN_INLINED { return table_.words_of(slots[j])[0]; });
    }
  }

  ATOMSPAN_DEVICE void commit_slowly(unsigned slot) const {
    if constexpr (Tally::is_exact) {
      detail::commit_digits(element_of(slot), table_.words_of(slot), table_.window, kinds_in(slot));
    } else {
      detail::commit_element<typename Tally::reducer>(element_of(slot), table_.words_of(slot)[0]);
    }
  }

  const bucket_plan& plan_;
  const call_state& call_;
  const Output& out_;
  Number one_value_;
  bucket_table<Tally> table_;
  bucket_part part_{};
  unsigned entries_ = 0;  // that the owner reads in place of the terms
};

template <class Tally, class Output>
static __global__ void __launch_bounds__(scatter_threads, 1)
    gather_buckets(bucket_plan plan, call_state call, Output out, typename Tally::number one_value,
                   bool helps) {
  if (call.notes->has_bad_index() || !(Tally::gathers || call.notes->prefers_buckets != 0)) return;
  bucket_gatherer<Tally, Output>(plan, call, out, one_value).run(helps);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
