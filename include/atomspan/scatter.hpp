// Bulk updates, as NumPy's ufunc.at: out[indices[k]] op= values[k]. docs/scatter.md has the rules.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/block_accumulator.hpp>
#include <atomspan/runtime/duties.hpp>
#include <atomspan/runtime/places.hpp>
#include <atomspan/scatter/arguments.hpp>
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
  detail::check_overlaps(job);
  detail::scatter_on_host(job, std::thread::hardware_concurrency);
}

#if ATOMSPAN_HAS_GPU
template <class Job>
static void run_scatter(const on_gpu& where, const Job& job) {
  detail::check_overlaps(job);
  fault_record* faults = nullptr;
  if (where.log != nullptr) faults = view_access::faults(where.log->watch(job.indices)).on_gpu;
  detail::scatter_on_gpu(job, where, faults);
}

template <class Where>
concept scatter_place = one_of<Where, on_host_t, on_gpu>;
#else
template <class Where>
concept scatter_place = one_of<Where, on_host_t>;
#endif

template <class Op>
concept scatter_operation = operation<in_any_grouping<Op>>;

template <class Op, class T, class Layout, bounds Bounds, class Index, class IndexLayout,
          bounds IndexBounds>
auto job_without_values(const view<T, Layout, Bounds>& out,
                        const view<Index, IndexLayout, IndexBounds>& indices) {
  static_assert(reduces<in_any_grouping<Op>, T>,
                "atomspan: scatter needs a writable output of a number type, and an operation of "
                "op:: that suits the type and can be applied in any order");
  static_assert(Layout::rank <= 2,
                "atomspan: scatter's output has rank 1, or rank 2 for whole rows; reshape it");
  static_assert(IndexLayout::rank == 1 && integer<lib::remove_const_t<Index>>,
                "atomspan: scatter's indices are a span of integers of rank 1; ravel them");
  using Number = number_t<T>;
  return scatter_job<Number, Number, lib::remove_const_t<Index>, Bounds, Op, Layout::rank>{
      detail::as_rows<Number>(out), atomspan::with_bounds<bounds::unchecked>(indices), {}, {}};
}

template <class Op, class Out, class Indices, plain_span Values>
auto job_of(const Out& out, const Indices& indices, const Values& values) {
  static_assert(
      lib::is_same_v<typename Values::value_type, typename Out::value_type> &&
          Values::rank == Out::rank,
      "atomspan: scatter's values have the type and rank of its output, or are one scalar");
  auto job = detail::job_without_values<Op>(out, indices);
  job.values = detail::as_rows<const typename decltype(job)::value_type>(values);
  detail::check_shapes(job);
  return job;
}

template <class Op, class Out, class Indices>
auto job_of_scalar(const Out& out, const Indices& indices, const typename Out::value_type& value) {
  auto job = detail::job_without_values<Op>(out, indices);
  job.scalar = detail::bit_cast<typename decltype(job)::value_type>(value);
  return job;
}

}  // namespace detail

namespace op {
/// For scatter: floating sums in no fixed order, where `add` gives the exact sum, rounded once.
inline constexpr detail::unordered_add_op unordered_add{};
}  // namespace op

// These are static, so that each file launches the kernels that it compiled.
//
// With `on_host` and `on_gpu{stream}` they return when done: a bad index throws, and the output is
// unchanged. Under `on_gpu{stream, log}` it is dropped and logged.

/// `out` has rank 1, or rank 2 for whole rows, and its policy judges the indices. `values` is a
/// span of the same type and rank with a row for each index.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::plain_span Values, detail::scatter_operation Op>
static void scatter_reduce(const Where& where, const Out& out, const Indices& indices,
                           const Values& values, Op /*op*/) {
  detail::run_scatter(where, detail::job_of<Op>(out, indices, values));
}

/// One value for every update.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::scatter_operation Op>
static void scatter_reduce(const Where& where, const Out& out, const Indices& indices,
                           detail::operand_t<typename Out::value_type> value, Op /*op*/) {
  detail::run_scatter(where, detail::job_of_scalar<Op>(out, indices, value));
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

#if ATOMSPAN_HAS_GPU
/// What `with_scratch` needs for these arguments on the current GPU. It reads none of their memory.
template <detail::plain_span Out, detail::plain_span Indices, detail::plain_span Values,
          detail::scatter_operation Op>
static index_t scatter_scratch_bytes(const Out& out, const Indices& indices, const Values& values,
                                     Op /*op*/) {
  return detail::scratch_bytes_of(detail::job_of<Op>(out, indices, values));
}

template <detail::plain_span Out, detail::plain_span Indices, detail::scatter_operation Op>
static index_t scatter_scratch_bytes(const Out& out, const Indices& indices,
                                     detail::operand_t<typename Out::value_type> value, Op /*op*/) {
  return detail::scratch_bytes_of(detail::job_of_scalar<Op>(out, indices, value));
}
#endif

}  // namespace ATOMSPAN_NAMESPACE

#endif
