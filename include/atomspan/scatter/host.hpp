// Scatter on host threads. No two write one element, so it needs no atomics.
#pragma once

#include <memory>
#include <thread>

#include <atomspan/scatter/host_buckets.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Applies the updates that fall in the bins [low, high). It first picks them out of a stretch with
/// no branch, since that would mostly be guessed wrong.
template <class Job>
void scatter_in_place(const Job job, index_t low, index_t high) {
  const auto apply = [job](index_t update, index_t bin) {
    for (index_t column = 0; column < job.columns(); ++column) {
      auto* const element = &job.out(bin, column);
      detail::write_bytes(element,
                          Job::reducer::applied(read_number(element), job.value(update, column)));
    }
  };
  if (high - low == job.bins()) return detail::for_each_update(job, 0, job.updates(), apply);
  constexpr index_t stretch = 2048;
  index_t own[stretch];
  for (index_t first = 0; first < job.updates(); first += stretch) {
    index_t* end = own;
    detail::for_each_update(job, first, std::min(first + stretch, job.updates()),
                            [&](index_t update, index_t bin) {
                              *end = update;
                              end += within(bin - low, high - low) ? 1 : 0;
                            });
    for (const index_t* next = own; next != end; ++next)
      apply(*next, job.bin_of(job.indices[*next]).at);
  }
}

template <class Job>
void check_on_host(const Job& job, index_t threads) {
  in_shares(job.updates(), threads, [&](index_t /*part*/, index_t first, index_t last) {
    detail::for_each_update(job, first, last, [](index_t /*update*/, index_t /*bin*/) {});
  });
}

template <class Job>
void scatter_in_copies(const Job& job, index_t threads) {
  using table = host_table<typename Job::tally>;
  const index_t elements = job.bins() * job.width();
  std::vector<std::unique_ptr<table>> copies(static_cast<std::size_t>(threads));
  in_shares(job.updates(), threads, [&](index_t part, index_t first, index_t last) {
    table& own = *(copies[static_cast<std::size_t>(part)] = std::make_unique<table>(elements));
    const auto add = [&own, values = host_values<Job>(job), columns = job.columns()](index_t update,
                                                                                     index_t bin) {
      const index_t width = (Job::has_rows ? columns : 1) * Job::lanes;
      for (index_t column = 0; column < width; ++column)
        own.add(bin * width + column, values(update, column));
    };
    // A term takes so many instructions that the core would have few misses under way by itself.
    constexpr index_t ahead = 32;
    const index_t middle = elements <= cached_cells ? first : std::max(first, last - ahead);
    detail::for_each_update(job, first, middle, [&own, add, job](index_t update, index_t bin) {
      const auto later = job.indices[update + ahead];
      if (within(later, job.bins())) own.prefetch(static_cast<index_t>(later) * job.width());
      add(update, bin);
    });
    detail::for_each_update(job, middle, last, add);
  });
  table& total = *copies.front();
  for (const auto& other : copies) total.make_room_for(*other);
  const typename Job::output out(job.out);
  in_shares(elements, std::clamp<index_t>(elements >> 12, 1, threads),
            [&](index_t /*part*/, index_t first, index_t last) {
              for (std::size_t other = 1; other < copies.size(); ++other)
                total.absorb(*copies[other], first, last);
              for (index_t cell = first; cell < last; ++cell) {
                if (total.is_used(cell)) total.commit(cell, out.at(cell));
              }
            });
}

template <class Job, class CountCores>
void scatter_on_host(const Job& job, const CountCores& count_cores) {
  if (job.updates() == 0) return;
  const host_plan plan = plan_on_host<typename Job::tally>(job.sizes(), count_cores);
  if (plan.strategy == host_strategy::private_copies)
    return detail::scatter_in_copies(job, plan.threads);
  if (Job::may_fault && plan.strategy == host_strategy::in_place)
    detail::check_on_host(job, plan.threads);
  if (job.out.empty()) return;
  if constexpr (Job::tally::gathers) {
    host_buckets<Job>(job, plan).run();
  } else {
    in_shares(job.bins(), plan.threads, [&](index_t /*part*/, index_t low, index_t high) {
      detail::scatter_in_place(job, low, high);
    });
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
