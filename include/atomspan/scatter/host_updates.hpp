// Reads a scatter's updates on the host.
#pragma once

#include <atomspan/core/errors.hpp>
#include <atomspan/scatter/job.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Calls visit(update, bin) for each in [first, last), and throws for a bad index. Both arguments
/// are copies, so that no store can seem to change them.
template <class Job, class Visit>
void for_each_update(const Job job, index_t first, index_t last, Visit visit) {
  for (index_t update = first; update < last; ++update) {
    const auto index = job.indices[update];
    auto bin = static_cast<index_t>(index);
    if (!within(index, job.bins())) [[unlikely]] {
      const axis_position found = job.bin_of(index);
      if (Job::may_fault && !found.valid) raise(job.fault_of(index));
      if (!found.valid) continue;
      bin = found.at;
    }
    visit(update, bin);
  }
}

/// The components of the values. A scalar is a row that has no strides.
template <class Job>
class host_values {
  using Number = typename Job::component;

 public:
  explicit host_values(const Job& job)
      : rows_(job.is_scalar()
                  ? bare_span<const typename Job::value_type, 2>(&job.scalar, {1, 1}, {0, 0})
                  : job.values) {}

  Number operator()(index_t update, index_t column) const {
    return read_bytes<Number>(rows_.at(update, column));
  }

 private:
  component_rows<const Number, Job::lanes> rows_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
