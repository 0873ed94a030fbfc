// A bucket with far more than its share is first spread over helpers, in a launch of their own.
// They leave an entry for each element that they met, and the owner adds those up instead.
#pragma once

#include <atomspan/scatter/bucket_reader.hpp>
#include <atomspan/scatter/bucket_table.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// What the threads of an owner or a helper tell each other.
struct bucket_notes {
  unsigned heavy_buckets;
  unsigned next_place;  // the least that lies past this pass
  unsigned too_full;
  unsigned first_entry;
  unsigned long long heavy_terms;
  bucket_part part;
  reading_notes reading;
};

/// Each heavy bucket gets one helper, and its share of the rest. The step is 0 for one left over.
ATOMSPAN_DEVICE bucket_part find_helped_part(const bucket_plan& plan, const call_state& call) {
  bucket_notes& own = block_notes<bucket_notes>::get().own;
  if (threadIdx.x == 0) own.heavy_terms = own.heavy_buckets = own.part.step = 0;
  __syncthreads();
  const unsigned buckets = plan.map.buckets();
  const auto heavy_count = [&](unsigned bucket) ATOMSPAN_INLINED {
    const index_t count = bucket < buckets ? call.at<index_t>(plan.counts)[bucket] : 0;
    return static_cast<unsigned long long>(count > plan.heavy_terms ? count : 0);
  };
  for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += blockDim.x) {
    if (heavy_count(bucket) == 0) continue;
    store_with<thread_scope::block>(add_op{}, own.heavy_terms, heavy_count(bucket));
    store_with<thread_scope::block>(add_op{}, own.heavy_buckets, 1U);
  }
  __syncthreads();
  unsigned given = 0;
  for (unsigned first = 0; first < buckets && own.heavy_buckets != 0; first += blockDim.x) {
    const unsigned bucket = first + threadIdx.x;
    const unsigned long long count = heavy_count(bucket);
    const auto parts = static_cast<unsigned>(
        count == 0 ? 0 : 1 + count * (plan.helpers - own.heavy_buckets) / own.heavy_terms);
    const running_sum sum = block_notes<bucket_notes>::get().sum(parts);
    const unsigned part = blockIdx.x - given - sum.before;
    if (part < parts) own.part = {bucket, part, parts};
    given += sum.total;
  }
  __syncthreads();
  return own.part;
}

template <class Tally>
class bucket_entries {
  using word = typename Tally::word;
  using notes = block_notes<bucket_notes>;

 public:
  ATOMSPAN_DEVICE bucket_entries(const bucket_plan& plan, const call_state& call,
                                 const bucket_table<Tally>& table, bucket_part part)
      : plan_(plan), call_(call), table_(table), part_(part) {}

  /// For the owner. False if it had no helpers, or their entries did not fit.
  ATOMSPAN_DEVICE bool are_complete() const {
    const heavy_bucket heavy = record();
    return heavy.helpers != 0 && heavy.entries <= room_for_entries(heavy);
  }
  ATOMSPAN_DEVICE unsigned size() const { return record().entries; }

  // Every thread calls these two: the first in the owner, and the second in a helper.

  template <class SlotOf>
  ATOMSPAN_DEVICE void add_to_table(const SlotOf& slot_of) const {
    const heavy_bucket heavy = record();
    const shared_tallies<Tally>& tallies = table_.tallies;
    // Several at a time, or each would wait for its own loads.
    constexpr unsigned batch = group_size;
    const sum_words<word> words = entry_words(heavy, 0);
    for (unsigned first = threadIdx.x; first - threadIdx.x < heavy.entries;
         first += batch * blockDim.x) {
      unsigned slots[batch];
      const auto entry = [&](unsigned i) ATOMSPAN_INLINED {
        return first + i * blockDim.x < heavy.entries ? first + i * blockDim.x : 0;
      };
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < batch; ++i) slots[i] = entry_places(heavy)[entry(i)];
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < batch; ++i)
        slots[i] = slot_of(slots[i], first + i * blockDim.x < heavy.entries);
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

  ATOMSPAN_DEVICE void leave() const {
    const heavy_bucket heavy{blockIdx.x - part_.first, part_.step, 0};
    unsigned own = 0;
    ATOMSPAN_NO_UNROLL
    for (unsigned slot = threadIdx.x; slot < table_.tallies.slots; slot += blockDim.x)
      own += table_.is_used(slot) ? 1U : 0U;
    const running_sum sum = notes::get().sum(own);
    if (threadIdx.x == 0) {
      notes::get().own.first_entry = fetch_add<thread_scope::device>(record().entries, sum.total);
      if (part_.first == 0) {
        record().first_helper = heavy.first_helper;
        record().helpers = heavy.helpers;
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

 private:
  ATOMSPAN_DEVICE heavy_bucket& record() const {
    return call_.at<heavy_bucket>(plan_.heavy)[part_.bucket];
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

  const bucket_plan& plan_;
  const call_state& call_;
  const bucket_table<Tally>& table_;
  bucket_part part_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
