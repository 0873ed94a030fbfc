// Bulk updates, as NumPy's ufunc.at: out[indices[k]] op= values[k]. docs/scatter.md has the rules.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/block_accumulator.hpp>
#include <atomspan/runtime/duties.hpp>
#include <atomspan/runtime/places.hpp>
#include <atomspan/scatter/host.hpp>
#if ATOMSPAN_HAS_GPU
#include <atomspan/fault_log.hpp>
#include <atomspan/memory.hpp>
#include <atomspan/scatter/gpu.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

namespace detail {

template <class Job>
void run_scatter(on_host_t /*where*/, const Job& job) {
  detail::scatter_on_host(job);
}

#if ATOMSPAN_HAS_GPU
template <class Job>
static void run_scatter(const on_gpu& where, const Job& job) {
  fault_record* faults = nullptr;
  if (where.log != nullptr) faults = view_access::faults(where.log->watch(job.indices)).on_gpu;
  detail::scatter_on_gpu(job, where.stream, faults);
}

template <class Where>
concept scatter_place = one_of<Where, on_host_t, on_gpu>;
#else
template <class Where>
concept scatter_place = one_of<Where, on_host_t>;
#endif

template <class Op, class T, class Layout, bounds Bounds, class Index, class IndexLayout,
          bounds IndexBounds>
auto job_without_values(const view<T, Layout, Bounds>& out,
                        const view<Index, IndexLayout, IndexBounds>& indices) {
  static_assert(reduces<Op, T>,
                "atomspan: scatter needs a writable output of a number type, and an operation of "
                "op:: that suits the type and can be applied in any order");
  static_assert(Layout::rank <= 2,
                "atomspan: scatter's output has rank 1, or rank 2 for whole rows; reshape it");
  static_assert(IndexLayout::rank == 1 && integer<lib::remove_const_t<Index>>,
                "atomspan: scatter's indices are a span of integers of rank 1; ravel them");
  return scatter_job<T, T, lib::remove_const_t<Index>, Bounds, reducer_for<Op, T>, Layout::rank>{
      detail::as_rows(out), atomspan::with_bounds<bounds::unchecked>(indices), {}, {}};
}

}  // namespace detail

// These are static, so that each file launches the kernels that it compiled.
//
// `on_host` and `on_gpu{stream}` check every index first and return when done: a bad one throws,
// and the output is unchanged. Under `on_gpu{stream, log}` it is dropped and logged.

/// `out` has rank 1, or rank 2 for whole rows, and its policy judges the indices. `values` is a
/// span of the same type and rank with a row for each index.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::plain_span Values, detail::operation Op>
static void scatter_reduce(const Where& where, const Out& out, const Indices& indices,
                           const Values& values, Op /*op*/) {
  static_assert(
      detail::lib::is_same_v<typename Values::value_type, typename Out::value_type> &&
          Values::rank == Out::rank,
      "atomspan: scatter's values have the type and rank of its output, or are one scalar");
  auto job = detail::job_without_values<Op>(out, indices);
  job.values = detail::as_rows(values);
  detail::check_arguments(job, true);
  detail::run_scatter(where, job);
}

/// One value for every update.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::operation Op>
static void scatter_reduce(const Where& where, const Out& out, const Indices& indices,
                           detail::operand_t<typename Out::value_type> value, Op /*op*/) {
  auto job = detail::job_without_values<Op>(out, indices);
  job.scalar = detail::lift_value<typename decltype(job)::reducer, typename Out::value_type>(value);
  detail::check_arguments(job, false);
  detail::run_scatter(where, job);
}

template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::plain_span Values>
static void scatter_add(const Where& where, const Out& out, const Indices& indices,
                        const Values& values) {
  atomspan::scatter_reduce(where, out, indices, values, op::add);
}

template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices>
static void scatter_add(const Where& where, const Out& out, const Indices& indices,
                        detail::operand_t<typename Out::value_type> value) {
  atomspan::scatter_reduce(where, out, indices, value, op::add);
}

}  // namespace ATOMSPAN_NAMESPACE

#endif
