// Groups the rows that were dealt to each bucket, in one block's shared memory.
//
// A heavy bucket is cut in parts, which count their groups in global memory. The last to do so
// lists them, and in a second launch each part fills its share of the order.
#pragma once

#include <atomspan/scatter/group_finishing.hpp>
#include <atomspan/scatter/group_listing.hpp>
#include <atomspan/scatter/tile_sorting.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

class bucket_grouper {
  static constexpr thread_scope block = thread_scope::block;
  static constexpr thread_scope device = thread_scope::device;

  struct part {
    unsigned bucket;
    unsigned number;
    unsigned parts;  // of its bucket
    unsigned size;   // but for the last
  };
  struct own_notes {
    part found;
    bool is_last;
  };
  using notes = block_notes<own_notes>;

  /// For 32 items: the stretch that has the first, and a bit for each other that begins one.
  struct alignas(8) item_marks {
    unsigned stretch;
    unsigned begins;
  };

 public:
  ATOMSPAN_DEVICE bucket_grouper(const group_plan& whole, const call_state& call)
      : whole_(whole),
        plan_(whole.dealing),
        call_(call),
        marks_(reinterpret_cast<item_marks*>(notes::rest<char>() + listing_bytes)),
        cursors_(reinterpret_cast<unsigned*>(marks_ + largest_capacity / 32)),
        items_(cursors_ + most_places),
        origins_(items_ + plan_.capacity),
        sorted_(reinterpret_cast<unsigned short*>(origins_)) {}

  /// The first blocks share the heavy buckets, and each of the others owns a bucket.
  ATOMSPAN_DEVICE void run(bool fills) const {
    const bool shares = blockIdx.x < plan_.sharers;
    for (unsigned number = blockIdx.x;; number += plan_.sharers) {
      const part own =
          shares ? heavy_part(number) : part{number - plan_.sharers, 0, 1, plan_.capacity};
      if (own.parts == 0) return;
      const unsigned first = own.number * own.size;
      const unsigned total = find_stretches(own.bucket, first, own.size);
      if (!shares && (total == 0 || total > plan_.capacity)) return;
      const unsigned count = total - first < own.size ? total - first : own.size;
      read_items(count);
      __syncthreads();
      unsigned first_row = 0;
      if (fills) {
        take_shares(own.bucket);
      } else if (!shares || counts_last(own)) {
        first_row = list(own.bucket, shares);
      }
      if (fills || !shares) fill_order(count, first_row, shares);
      if (!shares) return;
    }
  }

 private:
  /// Counting through the parts of all heavy buckets. Past the last, it gives one of no parts.
  ATOMSPAN_DEVICE part heavy_part(unsigned number) const {
    part& found = notes::get().own.found;
    unsigned parts[group_size] = {};
    unsigned own = 0;
    for_own(plan_.map.buckets(), [&](int i, unsigned bucket) ATOMSPAN_INLINED {
      const unsigned total = call_.at<unsigned>(plan_.totals)[bucket];
      own += parts[i] = total > plan_.capacity ? total : 0;
    });
    const unsigned heavy = notes::get().sum(own).total;
    if (heavy == 0) return {};
    // A block is quicker with a small part, so they are as small as there are blocks for.
    int size_bits = 10;
    while (heavy >> size_bits > plan_.sharers && 2U << size_bits <= plan_.capacity) ++size_bits;
    own = 0;
    ATOMSPAN_UNROLL
    for (unsigned& each : parts) own += each = (each + (1U << size_bits) - 1) >> size_bits;
    const running_sum sum = notes::get().sum(own);
    if (number >= sum.total) return {};
    number -= sum.before;
    for_own(plan_.map.buckets(), [&](int i, unsigned bucket) ATOMSPAN_INLINED {
      if (number < parts[i]) found = {bucket, number, parts[i], 1U << size_bits};
      number -= parts[i];
    });
    __syncthreads();
    return found;
  }

  /// Calls visit(i, item) for each of this thread's few among `count` items.
  template <class Visit>
  ATOMSPAN_DEVICE static void for_own(unsigned count, const Visit& visit) {
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      const unsigned item = static_cast<unsigned>(i) * sorting_threads + threadIdx.x;
      if (item < count) visit(i, item);
    }
  }

  /// Each tile has a stretch of the bucket, of any length. This marks those that hold `size` items
  /// from `first` on, clears the counts, and returns the bucket's total.
  ATOMSPAN_DEVICE unsigned find_stretches(unsigned bucket, unsigned first, unsigned size) const {
    reinterpret_cast<group<unsigned>*>(cursors_)[threadIdx.x] = {};
    marks_[threadIdx.x] = {};
    unsigned total = 0;
    unsigned stretches = 0;
    ATOMSPAN_NO_UNROLL
    for (unsigned tile = threadIdx.x; tile - threadIdx.x < plan_.tiles; tile += sorting_threads) {
      const bool is_there = tile < plan_.tiles;
      const auto* const starts = call_.at<const unsigned short>(plan_.starts) + bucket +
                                 (is_there ? tile : 0) * (plan_.map.buckets() + 1);
      const unsigned start = starts[0];
      const unsigned length = is_there ? starts[1] - start : 0;
      // One sum counts the stretches that are not empty, and below that their other items.
      constexpr unsigned one = sorting_threads * largest_tile;
      const running_sum sum = notes::get().sum(length == 0 ? 0 : one + length - 1);
      const unsigned number = stretches + sum.before / one;
      const int begin = static_cast<int>(total + sum.before / one + sum.before % one - first);
      const int end = lesser(begin + static_cast<int>(length), static_cast<int>(size));
      if (end > greater(begin, 0)) {
        origins_[number] = tile * plan_.tile + start - static_cast<unsigned>(begin);
        if (begin > 0 && begin % 32 != 0)
          store_with<block>(or_op{}, marks_[begin / 32].begins, 1U << begin % 32);
        ATOMSPAN_NO_UNROLL
        for (int word = (greater(begin, 0) + 31) / 32; 32 * word < end; ++word)
          marks_[word].stretch = number;
      }
      stretches += sum.total / one;
      total += sum.total / one + sum.total % one;
    }
    __syncthreads();
    return total;
  }

  ATOMSPAN_DEVICE void read_items(unsigned count) const {
    const unsigned through_own = (2U << threadIdx.x % 32) - 1;
    ATOMSPAN_NO_UNROLL
    for (unsigned done = 0; done + threadIdx.x < count; done += group_size * sorting_threads) {
      unsigned loaded[group_size] = {};
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < group_size; ++i) {
        // One past the end repeats the thread's first, so that no load lies behind a branch.
        const unsigned own = done + threadIdx.x;
        const unsigned item = own + i * sorting_threads < count ? own + i * sorting_threads : own;
        const item_marks marks = marks_[item / 32];
        const unsigned stretch =
            marks.stretch + static_cast<unsigned>(__popcll(marks.begins & through_own));
        loaded[i] = call_.at<const unsigned>(whole_.places)[origins_[stretch] + item];
      }
      for_own(count - done, [&](int i, unsigned item) ATOMSPAN_INLINED {
        items_[done + item] = loaded[i];
        store_with<block>(add_op{}, cursors_[plan_.place_in(loaded[i])], 1U);
      });
    }
  }

  ATOMSPAN_DEVICE unsigned* sizes_of(unsigned bucket) const {
    return call_.at<unsigned>(whole_.sizes) + bucket * plan_.map.places();
  }

  /// Adds a part's counts to those of its bucket, and says whether all the others have.
  ATOMSPAN_DEVICE bool counts_last(part own) const {
    for_own(plan_.map.places(), [&](int /*i*/, unsigned place) ATOMSPAN_INLINED {
      if (cursors_[place] != 0)
        store_with<device>(add_op{}, sizes_of(own.bucket)[place], cursors_[place]);
    });
    __syncthreads();
    if (threadIdx.x == 0) {
      const auto ticket = make_relaxed_ref<device>(call_.at<unsigned>(plan_.tickets)[own.bucket]);
      notes::get().own.is_last = ticket.fetch_add(1U, order::acq_rel) == own.parts - 1;
    }
    __syncthreads();
    return notes::get().own.is_last;
  }

  /// Lists the groups, and turns their counts into starts. Those in shared memory count from the
  /// bucket's own, which it returns.
  ATOMSPAN_DEVICE unsigned list(unsigned bucket, bool is_heavy) const {
    const auto place_of = [](unsigned i)
                              ATOMSPAN_INLINED { return i * sorting_threads + threadIdx.x; };
    unsigned counts[group_size] = {};
    for_own(plan_.map.places(), [&](int i, unsigned place) ATOMSPAN_INLINED {
      counts[i] = is_heavy ? load_word<device>(sizes_of(bucket)[place]) : cursors_[place];
    });
    return allot_groups(
        whole_, call_, notes::get(), counts, any_row,
        [&](unsigned i) ATOMSPAN_INLINED { return plan_.map.key_of(bucket, place_of(i)); },
        [&](unsigned i, unsigned first_row, unsigned start) ATOMSPAN_INLINED {
          if (is_heavy) sizes_of(bucket)[place_of(i)] = first_row + start;
          cursors_[place_of(i)] = start;
        });
  }

  ATOMSPAN_DEVICE void take_shares(unsigned bucket) const {
    for_own(plan_.map.places(), [&](int /*i*/, unsigned place) ATOMSPAN_INLINED {
      if (cursors_[place] != 0)
        cursors_[place] = fetch_add<device>(sizes_of(bucket)[place], cursors_[place]);
    });
  }

  /// A whole bucket is sorted here first, so that its stores fill whole sectors.
  ATOMSPAN_DEVICE void fill_order(unsigned count, unsigned first_row, bool is_heavy) const {
    unsigned* const order = call_.at<unsigned>(whole_.order) + first_row;
    __syncthreads();
    ATOMSPAN_NO_UNROLL
    for (unsigned own = threadIdx.x * group_size; own < count;
         own += group_size * sorting_threads) {
      const group<unsigned> items = load_whole_group(items_ + own);
      const group<unsigned> at =
          take_turns(cursors_, items, plan_.row_bits, static_cast<int>(count - own));
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < group_size; ++i) {
        if (own + i >= count) break;
        if (is_heavy) {
          order[at.item[i]] = plan_.row_in(items.item[i]);
        } else {
          sorted_[at.item[i]] = static_cast<unsigned short>(own + i);
        }
      }
    }
    if (is_heavy) return;
    __syncthreads();
    ATOMSPAN_NO_UNROLL
    for (unsigned done = 0; done < count; done += group_size * sorting_threads) {
      for_own(count - done, [&](int /*i*/, unsigned turn) ATOMSPAN_INLINED {
        order[done + turn] = plan_.row_in(items_[sorted_[done + turn]]);
      });
    }
  }

  const group_plan& whole_;
  const dealing_plan& plan_;
  const call_state& call_;
  item_marks* marks_;
  unsigned* cursors_;  // for each place: a count, and later a start
  unsigned* items_;
  unsigned* origins_;  // for each stretch, what takes an item's number to where its tile has it
  unsigned short* sorted_;  // later, in the same room
};

/// The launch that `fills` has blocks for the heavy buckets, and more that only finish.
template <class Job>
static __global__ void __launch_bounds__(sorting_threads, 2)
    group_dealt(Job job, group_plan plan, call_state call, bool fills) {
  platform::follow_last_kernel(!fills || plan.gathers_at_once);
  if (fills && blockIdx.x >= plan.dealing.sharers) {
    detail::finish_groups(job, plan, call, plan.dealing.sharers);
  } else if (call.notes->is_ordered == 0) {
    bucket_grouper(plan, call).run(fills);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
