// Scatter on host threads. No two write one element, so it needs no atomics.
#pragma once

#include <utility>
#include <vector>

#include <atomspan/scatter/arguments.hpp>
#include <atomspan/scatter/host_buckets.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls visit(update, bin) for each. Those of one bin come in order, on one thread.
template <class Job, class Visit>
void in_own_bins(const Job& job, index_t threads, const Visit& visit) {
  if (job.out.empty()) return;
  in_shares(job.bins(), threads, [&](index_t /*part*/, index_t low, index_t high) {
    detail::for_each_in_bins(job, low, high, visit);
  });
}

template <class Job>
void scatter_in_place(const Job& job, index_t threads) {
  detail::in_own_bins(job, threads, [job](index_t update, index_t bin) {
    const index_t row = job.value_row(update);
    for (index_t column = 0; column < job.columns(); ++column) {
      auto* const element = &job.out(bin, column);
      if constexpr (Job::assigns) {
        detail::write_bytes(element, job.number(row, column));
      } else {
        using Reducer = typename Job::reducer;
        detail::write_bytes(element, Reducer::applied(read_number(element),
                                                      Reducer::lift(job.number(row, column))));
      }
    }
  });
}

template <class Job>
void check_on_host(const Job& job, index_t threads) {
  in_shares(job.updates(), threads, [&](index_t /*part*/, index_t first, index_t last) {
    detail::for_each_update(job, first, last, [](index_t /*update*/, index_t /*bin*/) {});
  });
}

/// It calls `prepare` once nothing can fail, and before any element changes.
template <class Job, class Prepare>
void scatter_in_copies(const Job& job, index_t threads, const Prepare& prepare) {
  using table = host_table<typename Job::tally>;
  const index_t elements = job.bins() * job.width();
  std::vector<table> copies(static_cast<std::size_t>(threads));
  in_shares(job.updates(), threads, [&](index_t part, index_t first, index_t last) {
    table own(elements);
    const auto add = [&own, values = host_values<Job>(job), columns = job.columns()](index_t update,
                                                                                     index_t bin) {
      const index_t width = (Job::has_rows ? columns : 1) * Job::lanes;
      const auto row = values.row(update);
      for (index_t column = 0; column < width; ++column) own.add(bin * width + column, row(column));
    };
    // A term takes so many instructions that the core would have few misses under way by itself.
    constexpr index_t ahead = 32;
    const index_t middle =
        elements <= cached_cells || job.is_batched() ? first : std::max(first, last - ahead);
    detail::for_each_update(job, first, middle, [&own, add, job](index_t update, index_t bin) {
      const auto later = job.index(update + ahead);
      if (within(later, job.bins())) own.prefetch(static_cast<index_t>(later) * job.width());
      add(update, bin);
    });
    detail::for_each_update(job, middle, last, add);
    copies[static_cast<std::size_t>(part)] = std::move(own);
  });
  table& total = copies.front();
  for (const auto& other : copies) total.make_room_for(other);
  prepare();
  const typename Job::output out(job.out);
  in_shares(elements, std::clamp<index_t>(elements >> 12, 1, threads),
            [&](index_t /*part*/, index_t first, index_t last) {
              for (std::size_t other = 1; other < copies.size(); ++other)
                total.absorb(copies[other], first, last);
              for (index_t cell = first; cell < last; ++cell) {
                if (total.is_used(cell)) total.commit(cell, out.at(cell));
              }
            });
}

template <class Job>
void run_on_host(const Job& job, index_t threads, bool clears) {
  const auto prepare = [&] {
    if constexpr (keeps_old_values<Job>) {
      if (clears) detail::scatter_in_place(job.clearing(), threads);
    }
  };
  if constexpr (!Job::assigns) {
    const host_plan plan = plan_on_host<typename Job::tally>(job.sizes(), threads);
    if (plan.strategy == host_strategy::private_copies)
      return detail::scatter_in_copies(job, threads, prepare);
    if constexpr (Job::tally::gathers) {
      if (plan.strategy == host_strategy::buckets) return host_buckets<Job>(job, plan).run(prepare);
    }
  }
  if (Job::may_fault) detail::check_on_host(job, threads);
  if constexpr (!Job::tally::gathers) {
    prepare();
    detail::scatter_in_place(job, threads);
  }
}

/// The extremes are in the output already. The first update that equals one gives it its position
/// and its bits.
template <class Job, int Rank>
void find_positions_on_host(const Job& job, const position_map<Rank>& positions, index_t threads) {
  for (lib::int64_t& position : positions.span.whole())
    detail::write_bytes(&position, lib::int64_t{-1});
  detail::in_own_bins(job, threads, [job, positions](index_t update, index_t bin) {
    const index_t row = job.value_row(update);
    lib::int64_t* const first = positions.row_of(job, job.index(update), update);
    for (index_t column = 0; column < job.columns(); ++column) {
      const auto value = job.number(row, column);
      lib::int64_t* const position = first + column * positions.column_step;
      if (!holds_extreme(value, read_number(&job.out(bin, column))) || read_number(position) >= 0)
        continue;
      detail::write_bytes(position, job.batches.axes.at(positions.place, update));
      detail::write_bytes(&job.out(bin, column), value);
    }
  });
}

template <class Arguments, class CountCores>
void scatter_on_host(const Arguments& arguments, const CountCores& count_cores) {
  const auto job = arguments.job();
  arguments.footprints().check();
  const index_t threads = threads_for(job.sizes(), count_cores);
#if defined(__cpp_exceptions)
  try {
    if (job.updates() != 0) detail::run_on_host(job, threads, arguments.clears());
  } catch (const std::bad_alloc&) {
    raise<no_room>(no_host_scratch);
  }
#else
  if (job.updates() != 0) detail::run_on_host(job, threads, arguments.clears());
#endif
  if constexpr (Arguments::has_positions) {
    const auto [finding, positions] = arguments.job_with_positions();
    detail::find_positions_on_host(finding, positions, threads);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
