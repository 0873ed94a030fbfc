// The checks of a job that need none of its memory.
#pragma once

#include <cstdio>

#include <atomspan/core/errors.hpp>
#include <atomspan/scatter/job.hpp>
#include <atomspan/scatter/overlap.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class T, int Rank>
footprint footprint_of(const bare_span<T, Rank>& span) {
  constexpr auto size = static_cast<index_t>(sizeof(T));
  footprint made{reinterpret_cast<lib::uintptr_t>(span.data()), size, {1, 1}, {0, 0}};
  for (int axis = 0; axis < Rank; ++axis) {
    made.extents[axis] = span.extent(axis);
    if (span.extent(axis) < 2 || span.empty()) continue;
    const index_t step = span.stride(axis) * size;
    made.steps[axis] = step < 0 ? -step : step;
    if (step < 0) made.lowest -= static_cast<lib::uintptr_t>(-step * (span.extent(axis) - 1));
  }
  return made;
}

template <class Job>
void check_shapes(const Job& job) {
  if (job.values.extent(0) != job.updates() || job.values.extent(1) != job.columns()) {
    char text[200];
    std::snprintf(
        text, sizeof text,
        "atomspan: scatter needs %lld x %lld values, a row for each index, but has %lld x %lld",
        static_cast<long long>(job.updates()), static_cast<long long>(job.columns()),
        static_cast<long long>(job.values.extent(0)), static_cast<long long>(job.values.extent(1)));
    raise<shape_error>(text);
  }
}

template <class Job>
void check_overlaps(const Job& job) {
  const footprint out = detail::footprint_of(job.out);
  if (overlaps_itself(out)) {
    raise<std::invalid_argument>(
        "atomspan: scatter's output overlaps itself: its strides give two positions one element");
  }
  if (may_overlap(out, detail::footprint_of(job.indices))) {
    raise<std::invalid_argument>(
        "atomspan: scatter's output overlaps its indices; copy them first");
  }
  if (may_overlap(out, detail::footprint_of(job.values))) {
    raise<std::invalid_argument>("atomspan: scatter's output overlaps its values; copy them first");
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
