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

template <class Arguments>
void run_scatter(on_host_t /*where*/, const Arguments& arguments) {
  detail::scatter_on_host(arguments, host_cores);
}

#if ATOMSPAN_HAS_GPU
template <class Arguments>
static void run_scatter(const on_gpu& where, const Arguments& arguments) {
  fault_record* faults = nullptr;
  if (where.log != nullptr)
    faults = view_access::faults(where.log->watch(device_span<char>())).on_gpu;
  detail::scatter_on_gpu(arguments, where, faults);
}

template <class Where>
concept scatter_place = one_of<Where, on_host_t, on_gpu>;
#else
template <class Where>
concept scatter_place = one_of<Where, on_host_t>;
#endif

template <class Out>
using scalar_for = operand_t<typename Out::value_type>;

/// A container, another library's span, or a view of ours that is atomic or watched.
template <class Array>
concept other_array = !plain_span<Array> && requires(const Array& array) { array.begin(); };

}  // namespace detail

// These are static, so that each file launches the kernels that it compiled.
//
// With `on_host` and `on_gpu{stream}` they return when done: a bad index throws, and the output is
// unchanged. Under `on_gpu{stream, log}` it is dropped and logged.

/// `out` has any rank, and its policy judges the indices. Indices of rank 1 pick whole slices along
/// the options' axis, and those of its rank pick single elements. `values` has a type that converts
/// to the output's without loss, and broadcasts as in NumPy.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::plain_span Values, detail::scatter_operation Op>
static void scatter_reduce(const Where& where, const Out& out, const Indices& indices,
                           const Values& values, Op /*op*/, scatter_options options = {}) {
  detail::run_scatter(where, detail::arguments_of<Op>(out, indices, values, options));
}

/// One value for every update.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::scatter_operation Op>
static void scatter_reduce(const Where& where, const Out& out, const Indices& indices,
                           detail::scalar_for<Out> value, Op /*op*/, scatter_options options = {}) {
  const typename Out::value_type scalar = value;
  detail::run_scatter(where, detail::arguments_of<Op>(out, indices, scalar, options));
}

template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices,
          detail::plain_span Values>
static void scatter_add(const Where& where, const Out& out, const Indices& indices,
                        const Values& values, scatter_options options = {}) {
  atomspan::scatter_reduce(where, out, indices, values, op::add, options);
}

template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Indices>
static void scatter_add(const Where& where, const Out& out, const Indices& indices,
                        detail::scalar_for<Out> value, scatter_options options = {}) {
  atomspan::scatter_reduce(where, out, indices, value, op::add, options);
}

/// An element that an index names becomes the greatest of its updates, or a NaN among them.
/// `positions`, shaped like `out`, gets where the first such update lies along the axis, or -1.
template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Positions,
          detail::plain_span Indices, detail::plain_span Values>
static void scatter_arg_max(const Where& where, const Out& out, const Positions& positions,
                            const Indices& indices, const Values& values,
                            scatter_options options = {}) {
  detail::run_scatter(where, detail::arguments_with_positions<detail::maximum_op>(
                                 out, positions, indices, values, options));
}

template <detail::scatter_place Where, detail::plain_span Out, detail::plain_span Positions,
          detail::plain_span Indices, detail::plain_span Values>
static void scatter_arg_min(const Where& where, const Out& out, const Positions& positions,
                            const Indices& indices, const Values& values,
                            scatter_options options = {}) {
  detail::run_scatter(where, detail::arguments_with_positions<detail::minimum_op>(
                                 out, positions, indices, values, options));
}

// These two only name the mistake of passing another kind of array.
template <class Why = detail::mistake::pass_plain_spans_as_make_span_in_interop_hpp_gives,
          class... Arguments>
  requires(detail::other_array<Arguments> || ...)
void scatter_reduce(const Arguments&...) = delete;
template <class Why = detail::mistake::pass_plain_spans_as_make_span_in_interop_hpp_gives,
          class... Arguments>
  requires(detail::other_array<Arguments> || ...)
void scatter_add(const Arguments&...) = delete;

#if ATOMSPAN_HAS_GPU
/// What `with_scratch` needs for these arguments on the current GPU. It reads none of their memory.
/// Positions need no more than `op::maximum` or `op::minimum` does with `.replace`.
template <detail::plain_span Out, detail::plain_span Indices, detail::plain_span Values,
          detail::scatter_operation Op>
static index_t scatter_scratch_bytes(const Out& out, const Indices& indices, const Values& values,
                                     Op /*op*/, scatter_options options = {}) {
  return detail::scratch_bytes_of(detail::arguments_of<Op>(out, indices, values, options));
}

template <detail::plain_span Out, detail::plain_span Indices, detail::scatter_operation Op>
static index_t scatter_scratch_bytes(const Out& out, const Indices& indices,
                                     detail::scalar_for<Out> value, Op /*op*/,
                                     scatter_options options = {}) {
  const typename Out::value_type scalar = value;
  return detail::scratch_bytes_of(detail::arguments_of<Op>(out, indices, scalar, options));
}
#endif

}  // namespace ATOMSPAN_NAMESPACE

#endif
