// Commits the elements that a bucket's table has gathered.
#pragma once

#include <atomspan/scatter/bucket_table.hpp>
#include <atomspan/scatter/commit.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Tally, class Output>
class bucket_commit {
  using Number = typename Tally::number;

 public:
  ATOMSPAN_DEVICE bucket_commit(const bucket_table<Tally>& table, const bucket_map& map,
                                unsigned bucket, const Output& out)
      : table_(table), map_(map), bucket_(bucket), out_(out) {}

  /// A thread first looks which of its slots are used, so that few lanes idle in a sparse table.
  ATOMSPAN_DEVICE void run() const {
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

 private:
  ATOMSPAN_DEVICE Number* element_of(unsigned slot) const {
    return out_.at(map_.key_of(bucket_, table_.place_of(slot)));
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
      if (used == 0) continue;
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

  ATOMSPAN_DEVICE unsigned try_apply(Number (&values)[group_size], unsigned due,
                                     const unsigned (&slots)[group_size]) const {
    if constexpr (Tally::is_exact) {
      if (!fits_doubles<Number>(table_.window)) return due;
      unsigned left = 0;
      ATOMSPAN_UNROLL
      for (int j = 0; j < group_size; ++j) {
        if ((due >> j & 1U) == 0) continue;
        const expansion sum = expansion_of<Number>(table_.words_of(slots[j]), table_.window);
        const auto sum_of = [&](int /*j*/) ATOMSPAN_INLINED { return sum; };
        Number one[1] = {values[j]};
        if (table_.kinds_in(slots[j]) != 0 ||
            find_results<Tally>(one, 1, table_.count_in(slots[j]), sum_of) != 0)
          left |= 1U << j;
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
      commit_digits<Tally>(element_of(slot), table_.words_of(slot), table_.window,
                           table_.kinds_in(slot), table_.count_in(slot));
    } else {
      detail::commit_apart<typename Tally::reducer>(element_of(slot), table_.words_of(slot)[0]);
    }
  }

  const bucket_table<Tally>& table_;
  const bucket_map& map_;
  unsigned bucket_;
  const Output& out_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
