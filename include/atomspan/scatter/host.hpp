// Scatter on host threads. No two write one element, so it needs no atomics.
#pragma once

#include <memory>
#include <thread>
#include <vector>

#include <atomspan/runtime/host/shares.hpp>
#include <atomspan/scatter/job.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Reducer, class T>
void apply_plainly(T& element, typename Reducer::state state) {
  detail::write_bytes(std::addressof(element),
                      Reducer::applied(detail::bit_cast<number_t<T>>(element), state));
}

/// Applies the updates in [first, last) that fall in the bins [low, high).
template <class Job>
void scatter_serially(const Job job, index_t first, index_t last, index_t low, index_t high) {
  for (index_t update = first; update < last; ++update) {
    const auto [bin, valid] = job.bin_of(job.indices[update]);
    if ((!Job::may_fault && !valid) || bin < low || bin >= high) continue;
    for (index_t column = 0; column < job.columns(); ++column) {
      detail::apply_plainly<typename Job::reducer>(job.out(bin, column), job.value(update, column));
    }
  }
}

/// Throws for the first bad index.
template <class Job>
void check_on_host(const Job& job, index_t threads) {
  in_shares(job.updates(), threads, [job](index_t, index_t first, index_t last) {
    for (index_t update = first; update < last; ++update) {
      const auto index = job.indices[update];
      if (!job.bin_of(index).valid) raise(job.fault_of(index));
    }
  });
}

template <class Job>
void scatter_on_host(const Job& job) {
  using Reducer = typename Job::reducer;
  using State = typename Job::state;
  const index_t elements = job.out.size();
  const auto [strategy, threads] =
      plan_on_host<Reducer>(job.sizes(), std::thread::hardware_concurrency);

  if (Job::may_fault) detail::check_on_host(job, threads);
  if (job.updates() == 0 || elements == 0) return;

  if (strategy == host_strategy::in_place) {
    in_shares(job.bins(), threads, [&](index_t, index_t low, index_t high) {
      detail::scatter_serially(job, 0, job.updates(), low, high);
    });
    return;
  }

  const bool private_copies = strategy == host_strategy::private_copies;
  const index_t copies = private_copies ? threads : 1;
  const index_t spacing = elements + 16;  // keeps the copies off each other's cache lines
  std::vector<State> storage(static_cast<std::size_t>(copies * spacing), Reducer::identity());
  State* const states = storage.data();
  in_shares(private_copies ? job.updates() : job.bins(), threads,
            [&](index_t part, index_t first, index_t last) {
              if (private_copies) {
                detail::scatter_serially(job.into(states + part * spacing), first, last, 0,
                                         job.bins());
              } else {
                detail::scatter_serially(job.into(states), 0, job.updates(), first, last);
              }
            });
  const State* next = states;
  for (index_t bin = 0; bin < job.bins(); ++bin) {
    for (index_t column = 0; column < job.columns(); ++column, ++next) {
      State total = *next;
      for (index_t copy = 1; copy < copies; ++copy)
        total = Reducer::combine(total, next[copy * spacing]);
      if (!Reducer::is_identity(total)) detail::apply_plainly<Reducer>(job.out(bin, column), total);
    }
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
