// Exact sums of few elements. Each block keeps them all in shared memory, in a window of digits
// that it chooses from a sample of its terms. A term outside the window goes straight to the slab.
#pragma once

#include <atomspan/scatter/shared_tallies.hpp>
#include <atomspan/scatter/slab.hpp>
#include <atomspan/scatter/terms.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Float>
ATOMSPAN_RARE_DEVICE void add_outlier(slab<exact_tally<Float>> sums, unsigned key, Float value) {
  const split_float<Float> split(value);
  if (split.position == split.special) {
    sums.add_specials(key, split.kinds());
  } else {
    sums.add(key, split.significand, split.position);
    sums.mark(split.position, split.position);
  }
}

template <class Job>
class table_sums {
  using Float = typename Job::component;
  using Tally = exact_tally<Float>;
  using term = split_float<Float>;
  using Bits = lib::conditional_t<sizeof(Float) == 8, lib::uint64_t, unsigned>;
  using notes = block_notes<extremes>;

 public:
  ATOMSPAN_DEVICE table_sums(const term_list<Job>& terms, index_t count, const call_state& call,
                             slab<Tally> sums)
      : terms_(terms), call_(call), slab_(sums) {
    const index_t tiles = divided_up(count, tile());
    first_ = tiles * blockIdx.x / gridDim.x * tile();
    const index_t end = tiles * (blockIdx.x + 1) / gridDim.x * tile();
    last_ = end < count ? end : count;
  }

  ATOMSPAN_DEVICE void run(unsigned room) {
    choose_window(room);
    table_.clear(words_);
    __syncthreads();
    const bool plain =
        terms_.has_plain_indices() && (terms_.has_plain_values() || terms_.has_one_value());
    const index_t rest = plain ? last_ - (last_ - first_) % tile() : first_;
    held_amount<Tally> held(table_);
    run_plainly(held, rest);
    run_generally(held, rest);
    held.release(table_);
    __syncthreads();
    flush();
  }

 private:
  ATOMSPAN_DEVICE static unsigned tile() { return scatter_threads * group_size; }

  /// Room that the window does not need goes to copies, which keep the lanes of a warp apart.
  ATOMSPAN_DEVICE void choose_window(unsigned room) {
    extremes& seen = notes::get().own;
    if (threadIdx.x == 0) seen = {};
    __syncthreads();
    const term sample(terms_.value_at(
        terms_.place_of(first_ + (last_ - first_) * threadIdx.x / scatter_threads)));
    if (sample.significand != 0 && sample.position != term::special)
      seen.include<thread_scope::block>(sample.position, sample.position);
    __syncthreads();
    constexpr int of_one = float_range<Float>::beyond - 2;
    const int top = lesser((seen.empty() ? of_one : seen.greatest()) + 5, term::special);
    const int bottom = seen.empty() ? 0 : greater(seen.least() - 18, 0);

    // The highest words take only carries.
    constexpr int carrying = term::words_for(31, 32) - 1;
    const auto elements = static_cast<unsigned>(slab_.cells);
    const int planes =
        lesser((top - bottom + 31) / 32, static_cast<int>(room / elements) - carrying);
    words_ = planes + carrying;
    base_ = greater(top - 32 * planes, 0);
    least_ = base_ == 0 ? 0 : static_cast<Bits>(base_ + 1) << fraction_bits<Float>;
    reach_ = (static_cast<Bits>(lesser(base_ + 32 * planes, term::special) + 1)
              << fraction_bits<Float>)-least_;
    const unsigned fitting = room / elements / static_cast<unsigned>(words_);
    while (2 * copies_ <= fitting && copies_ < 32) copies_ *= 2;
    copy_ = threadIdx.x % copies_;
    table_ = {notes::template rest<int>(), elements * copies_,
              elements * copies_ * static_cast<unsigned>(words_)};
  }

  ATOMSPAN_DEVICE void run_plainly(held_amount<Tally>& held, index_t end) const {
    index_t first = first_ + threadIdx.x * group_size;
    if (first >= end) return;
    auto next_indices = terms_.plain_indices(first);
    using Input = typename term_list<Job>::input;
    group<Input> next_values{};
    // A scalar has the output's type.
    if constexpr (one_of<Input, Float>) {
      for (Float& value : next_values.item) value = terms_.one_value();
    }
    if (!terms_.has_one_value()) next_values = detail::load_whole_group(terms_.plain_values(first));
    for (; first < end; first += tile()) {
      // The next round's loads are under way while this round's terms are added.
      const auto indices = next_indices;
      group<Float> values = converted_group<Float>(next_values);
      if (first + tile() < end) {
        next_indices = terms_.plain_indices(first + tile());
        if (!terms_.has_one_value())
          next_values = detail::load_whole_group(terms_.plain_values(first + tile()));
      }
      bool are_keys = true;
      unsigned keys[group_size];
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) {
        are_keys &= terms_.is_key(indices.item[i]);
        keys[i] = static_cast<unsigned>(indices.item[i]);
      }
      if (!are_keys) [[unlikely]] {
        const group<unsigned> mapped = terms_.mapped_keys(call_, first);
        ATOMSPAN_UNROLL
        for (int i = 0; i < group_size; ++i) {
          keys[i] = mapped.item[i];
          drop_if_no_key(keys[i], values.item[i]);
        }
      }
      add(held, keys, values);
    }
  }

  /// Any strides and widths, and the end of the input.
  ATOMSPAN_DEVICE void run_generally(held_amount<Tally>& held, index_t first) const {
    const unsigned own = threadIdx.x * group_size;
    term_place start = terms_.place_of(first + own);
    for (; first < last_; first += tile(), start = terms_.after(start, tile())) {
      const index_t left = last_ - first - own;
      const int count = left < group_size ? static_cast<int>(left) : group_size;
      group<Float> values = terms_.values_at(first + own, start, count);
      group<unsigned> keys = terms_.keys_at(call_, start);
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) drop_if_no_key(keys.item[i], values.item[i]);
      add(held, keys.item, values);
    }
  }

  /// A term without a key becomes a zero.
  ATOMSPAN_DEVICE static void drop_if_no_key(unsigned& key, Float& value) {
    value = key == no_bin<unsigned> ? Float{} : value;
    key = key == no_bin<unsigned> ? 0 : key;
  }

  ATOMSPAN_DEVICE void add(held_amount<Tally>& held, const unsigned (&keys)[group_size],
                           group<Float> values) const {
    const auto is_outside = [&](Float value) ATOMSPAN_INLINED {
      return magnitude_bits(value) - least_ >= reach_ && magnitude_bits(value) != 0;
    };
    bool any_outside = false;
    ATOMSPAN_UNROLL
    for (const Float value : values.item) any_outside |= is_outside(value);
    if (any_outside) [[unlikely]] {
      ATOMSPAN_UNROLL
      for (int i = 0; i < group_size; ++i) {
        if (!is_outside(values.item[i])) continue;
        add_outlier(slab_, keys[i], values.item[i]);
        values.item[i] = {};
      }
    }
    tally_update<Tally> updates[group_size];
    ATOMSPAN_UNROLL
    for (int i = 0; i < group_size; ++i)
      updates[i] = table_.update_of(keys[i] * copies_ + copy_, values.item[i], base_);
    held.add(table_, keys, updates);
  }

  ATOMSPAN_DEVICE void flush() const {
    const auto elements = static_cast<unsigned>(slab_.cells);
    for (unsigned key = threadIdx.x; key < elements; key += scatter_threads) {
      // Each word of the slab then takes one update.
      lib::int64_t carry = 0;
      ATOMSPAN_NO_UNROLL
      for (int plane = 0; plane <= words_ + 1; ++plane) {
        lib::int64_t total = 0;
        const int* const copies =
            table_.words + static_cast<unsigned>(plane) * table_.slots + key * copies_;
        for (unsigned i = 0; i < copies_ && plane < words_; ++i)
          total += copies[(copy_ + i) & (copies_ - 1)];
        const int shift = base_ % 32;
        const lib::int64_t low = carry + (static_cast<unsigned>(total) << shift);
        const auto digit = static_cast<int>(low);
        carry = (total >> (32 - shift)) + ((low - digit) >> 32);
        if (digit != 0) slab_.add_digit(key, base_ / 32 + plane, digit);
      }
    }
    if (threadIdx.x == 0) slab_.mark(base_, base_ + 32 * words_);
  }

  const term_list<Job>& terms_;
  const call_state& call_;
  slab<Tally> slab_;
  index_t first_ = 0;
  index_t last_ = 0;
  shared_tallies<Tally> table_{};
  int base_ = 0;
  Bits least_ = 0;  // of the magnitudes that the window takes
  Bits reach_ = 0;
  int words_ = 0;
  unsigned copies_ = 1;
  unsigned copy_ = 0;
};

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 1)
    sum_in_table(term_list<Job> terms, index_t count, call_state call,
                 slab<exact_tally<typename Job::component>> sums, unsigned room) {
  platform::follow_last_kernel();
  table_sums<Job>(terms, count, call, sums).run(room);
}

}  // namespace ATOMSPAN_NAMESPACE::detail
