// Sorts each tile of terms by bucket, in one pass that also checks the indices and finds the range
// of the values. A term keeps only its place in the bucket, which is mostly 16 bits.
#pragma once

#include <atomspan/scatter/block_work.hpp>
#include <atomspan/scatter/terms.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// The range of some terms, from the top 32 bits of each.
template <class Float>
class range_finder {
  static constexpr int exponent_shift = 33 - 8 * int{sizeof(Float)} + fraction_bits<Float>;
  static constexpr unsigned one = 1U << exponent_shift;

 public:
  ATOMSPAN_DEVICE void include(Float value) {
    const auto bits = to_word(value);
    unsigned size = 0;  // with the sign shifted out
    if constexpr (sizeof(Float) == 8) {
      size = static_cast<unsigned>(bits >> 32) << 1 | (static_cast<unsigned>(bits) != 0 ? 1U : 0U);
    } else {
      size = unsigned{bits} << (33 - 8 * sizeof(Float));
    }
    // Wrapping takes a zero out of the first, and a special value out of the second.
    least_ = size - 1 < least_ ? size - 1 : least_;
    finite_ = size + one > finite_ ? size + one : finite_;
    greatest_ = size > greatest_ ? size : greatest_;
  }

  template <thread_scope Scope>
  ATOMSPAN_DEVICE void report(extremes& positions, unsigned& has_specials) const {
    if (greatest_ + one < one) make_relaxed_ref<Scope>(has_specials).store(1);
    if (finite_ > one) positions.include<Scope>(position_of(least_ + 1), position_of(finite_ - one));
  }

 private:
  ATOMSPAN_DEVICE static int position_of(unsigned size) {
    return greater(static_cast<int>(size >> exponent_shift) - 1, 0);
  }

  unsigned least_ = ~0U;
  unsigned finite_ = 0;
  unsigned greatest_ = 0;
};

template <class Job>
class tile_sorter {
  using Number = typename Job::component;
  static constexpr bool is_exact = Job::tally::is_exact;
  static constexpr int rounds = most_rounds<Number>;
  static constexpr unsigned round = sorting_threads * group_size;
  using place_half = unsigned short;

  struct range_notes {
    extremes positions;
    unsigned has_specials;
  };
  using notes = block_notes<range_notes>;

 public:
  ATOMSPAN_DEVICE tile_sorter(const term_list<Job>& terms, const bucket_plan& plan,
                              const call_state& call)
      : terms_(terms),
        plan_(plan),
        call_(call),
        low_(notes::template rest<place_half>()),
        high_(low_ + plan.tile),
        values_(reinterpret_cast<Number*>(plan.has_high ? high_ + plan.tile : high_)),
        cursors_(notes::template rest<unsigned>() + plan.staged_bytes / 4) {}

  ATOMSPAN_DEVICE void run() {
    if (threadIdx.x == 0) notes::get().own = {};
    for (index_t tile = blockIdx.x; tile < plan_.tiles; tile += gridDim.x) {
      const index_t first = tile * plan_.tile;
      const index_t left = plan_.terms - first;
      const unsigned count = left < plan_.tile ? static_cast<unsigned>(left) : plan_.tile;
      for (unsigned i = threadIdx.x; i <= plan_.map.buckets(); i += sorting_threads) cursors_[i] = 0;
      group<unsigned> keys[rounds];
      read_keys(keys, first, count);
      const Number* const values = plan_.has_values ? find_values(first, count) : nullptr;
      __syncthreads();
      count_keys(keys);
      __syncthreads();
      start_buckets(tile);
      __syncthreads();
      place(keys, values);
      __syncthreads();
      copy_out(low_, call_.at<place_half>(plan_.low) + first);
      if (plan_.has_high) copy_out(high_, call_.at<place_half>(plan_.high) + first);
      if (plan_.has_values) copy_out(values_, call_.at<Number>(plan_.values) + first);
      __syncthreads();
    }
    if constexpr (is_exact) report_range();
  }

 private:
  ATOMSPAN_DEVICE static unsigned own_group(int turn) {
    return static_cast<unsigned>(turn) * round + threadIdx.x * group_size;
  }
  ATOMSPAN_DEVICE bool has_round(int turn) const {
    return static_cast<unsigned>(turn) * round < plan_.tile;
  }
  ATOMSPAN_DEVICE unsigned& cursor_of(unsigned key) const {
    return cursors_[key >> plan_.map.place_bits];
  }

  /// Renumbered. A term without a key goes to one more bucket, which nobody reads.
  ATOMSPAN_DEVICE void read_keys(group<unsigned> (&keys)[rounds], index_t first, unsigned count) const {
    bool are_keys = terms_.has_plain_indices() && count == plan_.tile;
    if (are_keys) {
      ATOMSPAN_UNROLL
      for (int turn = 0; turn < rounds; ++turn) {
        const auto indices = terms_.plain_indices(first + own_group(has_round(turn) ? turn : 0));
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          are_keys &= terms_.is_key(indices.item[i]);
          keys[turn].item[i] = plan_.map.renumbered(static_cast<unsigned>(indices.item[i]));
        }
      }
    }
    if (are_keys) [[likely]]
      return;

    // By way of shared memory, so that this loop need not be unrolled.
    auto* const staged = reinterpret_cast<group<unsigned>*>(low_);
    const term_place start = terms_.place_of(first);
    ATOMSPAN_NO_UNROLL
    for (unsigned at = own_group(0); at < plan_.tile; at += round) {
      group<unsigned> found = terms_.keys_at(call_, terms_.after(start, at), lesser(static_cast<int>(count - at), group_size));
      ATOMSPAN_UNROLL
      for (unsigned& key : found.item)
        key = key == no_bin<unsigned> ? plan_.map.buckets() << plan_.map.place_bits : plan_.map.renumbered(key);
      staged[at / group_size] = found;
    }
    ATOMSPAN_UNROLL
    for (int turn = 0; turn < rounds; ++turn)
      keys[turn] = staged[own_group(has_round(turn) ? turn : 0) / group_size];
  }

  /// Where this thread's groups can be loaded whole. If need be, it copies them to where the
  /// sorted tile will go.
  ATOMSPAN_DEVICE const Number* find_values(index_t first, unsigned count) const {
    if (terms_.has_plain_values() && count == plan_.tile) [[likely]]
      return terms_.plain_values(first);
    Number* const copy = call_.at<Number>(plan_.values) + first;
    const term_place start = terms_.place_of(first);
    ATOMSPAN_NO_UNROLL
    for (unsigned at = own_group(0); at < plan_.tile; at += round) {
      *reinterpret_cast<group<Number>*>(copy + at) =
          terms_.values_at(first + at, terms_.after(start, at), lesser(static_cast<int>(count - at), group_size));
    }
    return copy;
  }

  ATOMSPAN_DEVICE void count_keys(const group<unsigned> (&keys)[rounds]) const {
    ATOMSPAN_UNROLL
    for (int turn = 0; turn < rounds; ++turn) {
      if (!has_round(turn)) break;
      ATOMSPAN_UNROLL
      for (const unsigned key : keys[turn].item)
        store_with<thread_scope::block>(add_op{}, cursor_of(key), 1U);
    }
  }

  /// Turns the counts into starts.
  ATOMSPAN_DEVICE void start_buckets(index_t tile) const {
    const unsigned buckets = plan_.map.buckets();
    const unsigned each = (buckets + sorting_threads - 1) / sorting_threads;
    const unsigned first = threadIdx.x * each;
    const unsigned last = first < buckets ? first + each : first;
    unsigned own = 0;
    for (unsigned bucket = first; bucket < last; ++bucket) own += cursors_[bucket];
    const running_sum sum = notes::get().sum(own);
    place_half* const starts = call_.at<place_half>(plan_.starts) + tile;
    unsigned start = sum.before;
    for (unsigned bucket = first; bucket < last; ++bucket) {
      const unsigned count = cursors_[bucket];
      cursors_[bucket] = start;
      starts[bucket * plan_.tiles] = static_cast<place_half>(start);
      if (count != 0) {
        store_with<thread_scope::device>(add_op{}, call_.at<index_t>(plan_.counts)[bucket], index_t{count});
      }
      start += count;
    }
    if (threadIdx.x == 0) {
      cursors_[buckets] = sum.total;
      starts[buckets * plan_.tiles] = static_cast<place_half>(sum.total);
    }
  }

  ATOMSPAN_DEVICE void place(const group<unsigned> (&keys)[rounds], const Number* values) {
    constexpr int ahead = 2;
    group<Number> loaded[rounds] = {};
    ATOMSPAN_UNROLL
    for (int turn = -ahead; turn < rounds; ++turn) {
      if (turn + ahead < rounds && plan_.has_values && has_round(turn + ahead))
        loaded[turn + ahead] = detail::load_whole_group(values + own_group(turn + ahead));
      if (turn >= 0 && has_round(turn)) place_group(keys[turn], loaded[turn]);
    }
  }

  ATOMSPAN_DEVICE void place_group(const group<unsigned>& keys, const group<Number>& values) {
    // On keys in order, a warp's lanes all queue for one cursor, and should do so less often.
    unsigned differing = 0;
    ATOMSPAN_UNROLL
    for (const unsigned key : keys.item) differing |= key ^ keys.item[0];
    const bool together = differing < plan_.map.places();
    unsigned at[group_size];
    at[0] = fetch_add<thread_scope::block>(cursor_of(keys.item[0]), together ? unsigned{group_size} : 1U);
    ATOMSPAN_UNROLL
    for (unsigned i = 1; i < group_size; ++i)
      at[i] = together ? at[0] + i : fetch_add<thread_scope::block>(cursor_of(keys.item[i]), 1U);
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i) {
      low_[at[i]] = static_cast<place_half>(keys.item[i]);
      if (plan_.has_high) high_[at[i]] = static_cast<place_half>(keys.item[i] >> 16);
      if (plan_.has_values) values_[at[i]] = values.item[i];
      if constexpr (is_exact) range_.include(values.item[i]);
    }
  }

  template <class T>
  ATOMSPAN_DEVICE void copy_out(const T* from, T* to) const {
    const unsigned count = plan_.tile * unsigned{sizeof(T)} / 16;
    for (unsigned i = threadIdx.x; i < count; i += sorting_threads)
      reinterpret_cast<group<unsigned>*>(to)[i] = reinterpret_cast<const group<unsigned>*>(from)[i];
  }

  ATOMSPAN_DEVICE void report_range() {
    range_notes& own = notes::get().own;
    if (!plan_.has_values) range_.include(terms_.one_value());
    range_.template report<thread_scope::block>(own.positions, own.has_specials);
    __syncthreads();
    if (threadIdx.x != 0) return;
    constexpr thread_scope device = thread_scope::device;
    if (own.has_specials != 0) make_relaxed_ref<device>(call_.notes->has_specials).store(1);
    if (!own.positions.empty())
      call_.notes->positions.include<device>(own.positions.least(), own.positions.greatest());
  }

  const term_list<Job>& terms_;
  const bucket_plan& plan_;
  const call_state& call_;
  place_half* low_;
  place_half* high_;
  Number* values_;
  unsigned* cursors_;
  range_finder<lib::conditional_t<is_exact, Number, float>> range_;
};

template <class Job>
static __global__ void __launch_bounds__(sorting_threads, 2)
    sort_tiles(term_list<Job> terms, bucket_plan plan, call_state call) {
  if (Job::tally::gathers || call.notes->prefers_buckets != 0)
    tile_sorter<Job>(terms, plan, call).run();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
