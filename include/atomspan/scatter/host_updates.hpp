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
    const auto index = job.index(update);
    auto bin = static_cast<index_t>(index);
    if (job.is_batched() || !within(index, job.bins())) [[unlikely]] {
      const axis_position found = job.bin_of(index, update);
      if (Job::may_fault && !found.valid) raise(job.fault_of(index));
      if (!found.valid) continue;
      bin = found.at;
    }
    visit(update, bin);
  }
}

/// Calls visit(update, bin), in order, for those in the bins [low, high). It first picks them out
/// of a stretch with no branch, since that would mostly be guessed wrong.
template <class Job, class Visit>
void for_each_in_bins(const Job job, index_t low, index_t high, Visit visit) {
  if (high - low == job.bins()) return detail::for_each_update(job, 0, job.updates(), visit);
  constexpr index_t stretch = 2048;
  index_t own[stretch];
  for (index_t first = 0; first < job.updates(); first += stretch) {
    index_t* end = own;
    detail::for_each_update(job, first, std::min(first + stretch, job.updates()),
                            [&](index_t update, index_t bin) {
                              *end = update;
                              end += within(bin - low, high - low) ? 1 : 0;
                            });
    for (const index_t* next = own; next != end; ++next) visit(*next, job.bin_at(*next));
  }
}

/// The components of the values, as the output's type.
template <class Job>
class host_values {
 public:
  explicit host_values(const Job& job) : job_(&job), rows_(job.value_rows(&job.scalar)) {}

  /// A function from a column to that component of the update's values.
  auto row(index_t update) const {
    return [this, first = rows_.at(job_->value_row(update), 0)](index_t column) {
      return converted<typename Job::component>(read_number(first + rows_.offset_of(column)));
    };
  }

 private:
  const Job* job_;
  typename Job::inputs rows_;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
