// Scatters whole rows. A block takes one band of columns, and a thread four of that band, in many
// rows. Hot rows gather in the block's table; the others go to global memory.
#pragma once

#include <atomspan/scatter/state_commit.hpp>
#include <atomspan/scatter/stream_plan.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
class row_scatter {
  using Reducer = typename Job::reducer;
  using State = typename Job::state;
  using Number = typename Job::value_type;
  using states = pack<State, group_size>;
  static constexpr int rows_in_flight = 4;

 public:
  /// The grid has the same number of blocks for each band.
  ATOMSPAN_DEVICE row_scatter(const Job& job, const kernel_setting& setting, row_bands bands)
      : job_(job),
        setting_(setting),
        table_(platform::dynamic_shared_memory(), setting.table),
        bands_(static_cast<unsigned>(bands.count)),
        groups_(bands.groups),
        own_group_(threadIdx.x % groups_),
        band_start_(index_t{blockIdx.x % bands_} * groups_ * group_size),
        in_vectors_(goes_in_vectors()),
        spacing_(in_vectors_ ? 1 : groups_),
        column_(band_start_ + own_group_ * (in_vectors_ ? group_size : 1)) {
    const index_t left = divided_up(job.columns() - column_, spacing_);
    count_ = static_cast<int>(left < group_size ? left : group_size);
  }

  ATOMSPAN_DEVICE void run() const {
    const unsigned rows = blockDim.x / groups_;
    const unsigned own_row = threadIdx.x / groups_;
    const index_t step = index_t{gridDim.x / bands_} * rows * rows_in_flight;
    const bool has_values = !job_.is_scalar() && count_ > 0;
    const auto* const values = has_values ? __builtin_addressof(job_.values(0, column_)) : nullptr;
    const index_t row_stride = job_.values.stride(0);
    const index_t value_step = job_.values.stride(1) * spacing_;
    const bool whole = count_ == group_size && detail::starts_group(values, value_step) &&
                       row_stride % group_size == 0;
    unsigned rounds = 0;
    for (index_t first = index_t{blockIdx.x / bands_} * rows * rows_in_flight;
         first < job_.updates(); first += step) {
      // Threads past the block's last whole row have none.
      const index_t own = first + own_row;
      const index_t ahead = own_row < rows && own < job_.updates() ? job_.updates() - own : 0;
      const auto left = static_cast<unsigned>(ahead < 1 << 30 ? ahead : 1 << 30);
      typename Job::index_type indices[rows_in_flight];
      group<typename Job::input_type> loaded[rows_in_flight];
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < rows_in_flight; ++i) {
        if (i * rows >= left) continue;
        const index_t update = own + i * rows;
        indices[i] = job_.index(update);
        if (!has_values) continue;
        const auto* const at = values + job_.value_row(update) * row_stride;
        loaded[i] =
            whole ? detail::load_whole_group(at) : detail::load_spaced(at, value_step, count_);
      }
      ATOMSPAN_UNROLL
      for (unsigned i = 0; i < rows_in_flight; ++i) {
        if (i * rows >= left) continue;
        states row;
        ATOMSPAN_UNROLL
        for (int j = 0; j < group_size; ++j)
          row.lane[j] =
              Reducer::lift(has_values ? converted<Number>(loaded[i].item[j]) : job_.scalar);
        const index_t bin =
            detail::checked_bin(job_, setting_.call, indices[i], own + i * rows, column_ == 0);
        if (bin != no_bin<index_t> && count_ > 0) apply(bin, row);
      }
      if (++rounds == setting_.rounds_per_flush) {
        flush();
        rounds = 0;
      }
    }
    flush();
  }

 private:
  static constexpr bool has_vector_add =
      one_of<typename Job::out_type, float> && one_of<typename Reducer::operation, add_op>;

  /// Whether a thread's columns are neighbours. If not, neighbouring threads have neighbouring
  /// columns, so that a warp's updates of global memory reach few sectors. That does not matter
  /// where such updates are vectors, or few.
  ATOMSPAN_DEVICE bool goes_in_vectors() const {
    if (job_.columns() % group_size != 0) return false;
    if (table_.is_direct()) return job_.updates() >= 16 * job_.bins() * (gridDim.x / bands_);
    return has_vector_add && job_.out.stride(0) % group_size == 0 &&
           detail::starts_group(job_.out.data(), job_.out.stride(1));
  }

  // A slot holds every group's first column, then every second one: lanes fall in different banks.
  ATOMSPAN_DEVICE void apply(index_t bin, const states& row) const {
    const unsigned slot = table_.find(bin);
    if constexpr (has_vector_add) {
      if (slot == table_.absent && in_vectors_) {
        using of_vectors = reducer<add_op, pack<Number, group_size>>;
        float* const first = job_.out.data() + bin * job_.out.stride(0) + column_;
        detail::commit_to_output<of_vectors>(setting_, *reinterpret_cast<states*>(first), row);
        return;
      }
    }
    ATOMSPAN_UNROLL
    for (int j = 0; j < group_size; ++j) {
      if (j >= count_) continue;
      if (slot == table_.absent) {
        commit(job_.out(bin, column_ + static_cast<unsigned>(j) * spacing_), row.lane[j]);
      } else {
        table_.update(slot, static_cast<unsigned>(j) * groups_ + own_group_, row.lane[j]);
      }
    }
  }

  ATOMSPAN_DEVICE void commit(typename Job::out_type& element, State state) const {
    if constexpr (always_loops<typename Reducer::operation, typename Job::out_type>) {
      detail::commit_briefly<Reducer>(&element, state);
    } else {
      detail::commit_to_output<Reducer>(setting_, element, state);
    }
  }

  ATOMSPAN_DEVICE void flush() const {
    table_.flush_rows([this](index_t bin, unsigned at, State state) {
      const index_t column =
          band_start_ + (in_vectors_ ? at % groups_ * group_size + at / groups_ : at);
      commit(job_.out(bin, column), state);
    });
  }

  const Job& job_;
  const kernel_setting& setting_;
  block_table<Reducer> table_;
  unsigned bands_;
  unsigned groups_;
  unsigned own_group_;
  index_t band_start_;
  bool in_vectors_;
  unsigned spacing_;  // of its columns
  index_t column_;
  int count_;  // of this thread's columns; not positive past the row's end
};

template <class Job>
static __global__ void __launch_bounds__(scatter_threads, 1)
    scatter_rows(Job job, kernel_setting setting, row_bands bands) {
  if (!setting.is_called_off()) row_scatter<Job>(job, setting, bands).run();
}

}  // namespace ATOMSPAN_NAMESPACE::detail
