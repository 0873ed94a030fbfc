// The one place that chooses how a scatter runs on a GPU. It sees sizes only, and is plain host
// code.
#pragma once

#include <atomspan/scatter/bucket_plan.hpp>
#include <atomspan/scatter/claim_plan.hpp>
#include <atomspan/scatter/group_plan.hpp>
#include <atomspan/scatter/stream_plan.hpp>
#include <atomspan/scatter/tally.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

enum class gpu_strategy {
  streaming,          ///< into the output, in one pass
  through_states,     ///< the same into an array of states, which is then applied
  sums_in_table,      ///< every block keeps exact sums of all the elements in shared memory
  buckets,            ///< elements are sorted by bucket, and a block gathers each
  buckets_if_spread,  ///< the same, or streaming if a sample of the keys says so
  groups,             ///< rows are grouped by bin, and gathered in registers
  claims,             ///< each bin learns its last update, and takes that row
};

struct gpu_plan {
  gpu_strategy strategy;
  index_t scratch_bytes;
};

/// The shortest row that is worth packing, where it is not the values' innermost axis.
inline constexpr index_t least_outer_row = 8;

/// For a table of exact sums.
struct table_plan {
  unsigned blocks;
  unsigned words;  // in the table
};

inline table_plan plan_table(scatter_sizes sizes, gpu_limits gpu, index_t least_words) {
  // A block clears and flushes its whole table, so it should have several terms for each element.
  const index_t share = std::max<index_t>(4096, 2 * sizes.elements());
  const index_t blocks = std::min(divided_up(sizes.terms(), share), gpu.multiprocessors);
  const index_t room = std::min(largest_table, gpu.shared_bytes - block_notes_bytes) / 4;
  const index_t words = std::max((least_words + 2) * sizes.elements(), sizes.terms() / blocks / 4);
  return {static_cast<unsigned>(blocks),
          static_cast<unsigned>(std::min(divided_up(words, group_size) * group_size, room))};
}

/// Whether GPUs do it without a loop, as far as a plan need know.
template <class Op, class Number>
inline constexpr bool has_instruction_for =
    (sizeof(component_t<Number>) == 4 || sizeof(component_t<Number>) == 8) &&
    (integer<Number> ? !one_of<Op, multiply_op> : one_of<Op, add_op>);

/// What the strategies of one operation and type can be, so that no other is compiled.
template <class Op, class Number, bool HasRows>
struct gpu_choices {
  using tally = tally_for<Op, component_t<Number>>;

  /// Sums that the user asked to have without scratch, and numbers too long for a bucket.
  static constexpr bool only_streams =
      !tally::gathers && (one_of<Op, unordered_add_op> || sizeof(component_t<Number>) > 8);

  static constexpr bool assigns = one_of<Op, assign_op>;
  static constexpr bool streams = !tally::is_exact;
  static constexpr bool has_table = tally::is_exact && !tally::averages;
  static constexpr bool has_states =
      streams && (tally::gathers || sizeof(component_t<Number>) >= 4);
  static constexpr bool has_buckets = tally::gathers || (!only_streams && !HasRows);
  static constexpr bool has_groups =
      HasRows && (tally::gathers || (!only_streams && !has_instruction_for<Op, Number>));
  /// A table's window must reach this far above its highest term, and at least 32 binades below.
  static constexpr index_t least_table_words = tally::usual_words + 1;
};

/// `checks` says that no element may change before every index is known to be good.
template <class Choices>
gpu_strategy choose_strategy(scatter_sizes sizes, gpu_limits gpu, bool checks) {
  using enum gpu_strategy;
  using Tally = typename Choices::tally;
  constexpr auto number_bytes = static_cast<index_t>(sizeof(typename Tally::number));
  constexpr auto word_bytes = static_cast<index_t>(sizeof(typename Tally::word));
  const index_t elements = sizes.elements();
  const index_t terms = sizes.terms();
  if (terms == 0 || elements == 0) return streaming;

  // Positions of rows have 31 bits, and a word of the slab holds as many digits.
  const bool countable = std::max(sizes.updates, sizes.value_rows) <= 2'000'000'000;
  const bool wide = Choices::has_groups && countable && sizes.width() * number_bytes >= 32;
  const index_t table_words =
      std::min(largest_table, gpu.shared_bytes - block_notes_bytes) / word_bytes;
  // Hashing a whole row once beats hashing each of its terms, if there is room. So does dealing it
  // out once, for an exact sum of three columns or more.
  const auto for_narrow_rows = [&] {
    const bool counts = Tally::is_exact && sizes.width() > 2 && plan_dealing(sizes, gpu).deals;
    const bool gains =
        Choices::has_groups && countable && sizes.width() > 1 &&
        (counts || elements > 4 * terms || !plan_buckets<Tally>(sizes, gpu).is_dense);
    return gains && sizes.allows(plan_groups<Tally>(sizes, gpu).bytes, number_bytes) ? groups
                                                                                     : buckets;
  };
  if constexpr (Tally::is_exact) {
    const bool fits =
        Choices::has_table && countable && elements * Choices::least_table_words <= table_words;
    // A table takes each term more slowly than a group does, but has nothing to prepare.
    // Nor have a few short lists, which need no slab.
    const bool few = sizes.updates <= std::min<index_t>(grouping_tile, 8 * sizes.bins);
    if (wide && (!fits || few || (sizes.width() >= 32 && terms >= 1 << 23))) return groups;
    return fits ? sums_in_table : for_narrow_rows();
  } else if constexpr (Tally::gathers) {
    const bool dense = elements <= std::max<index_t>(terms / 2, 1 << 18) &&
                       sizes.allows(elements * word_bytes, number_bytes);
    if (wide && (!dense || terms >= 1 << 20)) return groups;
    return dense ? through_states : for_narrow_rows();
  } else {
    if constexpr (extremum<typename Tally::reducer::operation>) {
      // Extremes mostly just read, and gain only where bins are met again.
      if (wide && terms >= 1 << 21 && sizes.updates >= sizes.bins / 8) return groups;
    } else if (Choices::has_groups && countable && sizes.updates > 128 &&
               (wide || sizes.width() >= 8)) {
      // Any other loop needs relief from hot rows. A table gives it to narrow ones that it holds.
      const bool suits_table = !wide && sizes.updates > 1 << 20 && elements <= table_words;
      if (!suits_table && sizes.allows(plan_groups<Tally>(sizes, gpu).bytes, number_bytes))
        return groups;
    }
    if (Choices::has_buckets && terms >= 1 << 24 && elements > 2 * table_words)
      return buckets_if_spread;
    // Applying the states then costs less than reading the indices twice.
    const bool few = elements <= std::min<index_t>(sizes.updates / 16, 1 << 20) && terms >= 1 << 22;
    return Choices::has_states && checks && few ? through_states : streaming;
  }
}

/// Whether the row may be an axis that is not the values' innermost. Only groups can take such a
/// row, and only with room to pack the values.
template <class Choices>
bool takes_outer_row(scatter_sizes sizes, gpu_limits gpu) {
  using Tally = typename Choices::tally;
  return choose_strategy<Choices>(sizes, gpu, false) == gpu_strategy::groups &&
         sizes.allows(plan_groups<Tally>(sizes, gpu).bytes, sizeof(typename Tally::number));
}

template <class Choices>
gpu_plan plan_on_gpu(scatter_sizes sizes, gpu_limits gpu, bool checks) {
  using enum gpu_strategy;
  using Tally = typename Choices::tally;
  if (Choices::assigns) return {claims, plan_claims(sizes).bytes};
  const gpu_strategy strategy = choose_strategy<Choices>(sizes, gpu, checks);
  if (strategy == groups) return {strategy, plan_groups<Tally>(sizes, gpu).bytes};
  if (strategy == buckets || strategy == buckets_if_spread)
    return {strategy, plan_buckets<Tally>(sizes, gpu).bytes};
  if (strategy == streaming && !checks) return {strategy, 0};
  scratch_layout layout;
  if (strategy != streaming) {
    // With room for a whole last group.
    layout.take((sizes.elements() + group_size * sizes.lanes) * Tally::most_planes *
                index_t{sizeof(typename Tally::wide_word)});
  }
  return {strategy, layout.bytes()};
}

}  // namespace ATOMSPAN_NAMESPACE::detail
