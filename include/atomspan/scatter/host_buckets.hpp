// Scatter on the host into many bins. Each thread sorts a share of the updates by bucket, and then
// gathers whole buckets in its cache. All memory is taken before the first element changes.
#pragma once

#include <numeric>
#include <vector>

#include <atomspan/runtime/host/shares.hpp>
#include <atomspan/scatter/host_plan.hpp>
#include <atomspan/scatter/host_updates.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

template <class Job>
class host_buckets {
  using Number = typename Job::component;
  using table = host_table<typename Job::tally>;
  static constexpr bool is_single = !Job::has_rows && Job::lanes == 1;

  struct record {
    unsigned place;
    lib::conditional_t<is_single, Number, unsigned> load;  // the value, or the row in its share
  };

  struct share {
    index_t first = 0;
    unfilled_array<record> records;
    std::vector<unsigned> starts;
  };

  struct bucket {
    unsigned number;
    index_t records;
    std::vector<unsigned> places;  // of its slots; empty if every place is its own slot
  };

 public:
  host_buckets(const Job& job, const host_plan& plan)
      : job_(job), map_(plan.map), threads_(plan.threads), out_(job.out) {}

  /// It calls `prepare` once nothing can fail, and before any element changes.
  template <class Prepare>
  void run(const Prepare& prepare) {
    // A share's positions have 32 bits.
    shares_.resize(static_cast<std::size_t>(std::max(threads_, (job_.updates() >> 31) + 1)));
    in_shares(job_.updates(), std::ssize(shares_),
              [this](index_t part, index_t first, index_t last) {
                sort(shares_[static_cast<std::size_t>(part)], first, last);
              });

    for (unsigned number = 0; number < map_.buckets(); ++number) {
      index_t records = 0;
      for (const share& each : shares_) records += each.starts[number + 1] - each.starts[number];
      if (records != 0) buckets_.push_back({number, records, {}});
    }
    if (buckets_.empty()) return;
    std::sort(buckets_.begin(), buckets_.end(),
              [](const bucket& a, const bucket& b) { return a.records > b.records; });
    threads_ = std::min(threads_, std::ssize(buckets_));

    const auto is_sparse = [this](const bucket& each) {
      return each.records < map_.places() / (is_single ? 16 : 2) ||
             map_.places() > 2 * cached_cells;
    };
    if (is_sparse(buckets_.back())) {
      for_each_bucket([&](index_t /*thread*/, bucket& each) {
        if (is_sparse(each)) number_places(each);
      });
    }
    index_t slots = 0;
    for (const bucket& each : buckets_) slots = std::max(slots, slots_of(each));
    cells_ = std::max(slots, std::min(slots * job_.width(), cached_cells));
    std::vector<table> tables;
    while (std::ssize(tables) < threads_) tables.emplace_back(cells_);
    prepare();
    for_each_bucket([&](index_t thread, bucket& each) { gather(tables.data()[thread], each); });
  }

 private:
  index_t slots_of(const bucket& each) const {
    return each.places.empty() ? map_.places() : std::ssize(each.places);
  }

  /// The largest first, by whichever thread is free.
  template <class Visit>
  void for_each_bucket(const Visit& visit) {
    std::size_t count = 0;
    const auto taken = make_relaxed_ref(count);
    in_shares(threads_, threads_, [&](index_t thread, index_t /*first*/, index_t /*last*/) {
      for (std::size_t next = taken++; next < buckets_.size(); next = taken++)
        visit(thread, buckets_[next]);
    });
  }

  void sort(share& into, index_t first, index_t last) const {
    const bucket_map map = map_;
    into.first = first;
    into.starts.resize(map.buckets() + 2);
    unsigned* const cursors = into.starts.data() + 1;
    for_each_update(job_, first, last, [=](index_t /*update*/, index_t bin) {
      ++cursors[1 + map.bucket_of(to_word(bin))];
    });
    std::partial_sum(into.starts.begin(), into.starts.end(), into.starts.begin());
    into.records = host_scratch<record>(into.starts.back() + 64);
    record* const records = into.records.data();
    const host_values<Job> values(job_);
    for_each_update(job_, first, last, [=](index_t update, index_t bin) {
      record& made = records[cursors[map.bucket_of(to_word(bin))]++];
      // With so many streams, the core's own prefetching gives up.
      __builtin_prefetch(reinterpret_cast<const char*>(&made) + 64, 1);
      made.place = map.place_of(to_word(bin));
      if constexpr (is_single) {
        made.load = values.row(update)(0);
      } else {
        made.load = static_cast<unsigned>(update - first);
      }
    });
  }

  template <class Visit>
  void for_each_record(const bucket& of, Visit visit) const {
    for (const share& each : shares_) {
      record* const end = each.records.data() + each.starts[of.number + 1];
      for (record* next = each.records.data() + each.starts[of.number]; next != end; ++next)
        visit(each, *next);
    }
  }

  /// Gives the places that occur slots from zero up, which replace them in the records.
  void number_places(bucket& of) const {
    const int bits = bits_for(std::min<index_t>(of.records, map_.places())) + 1;
    const index_t mask = (index_t{1} << bits) - 1;
    constexpr unsigned vacant = ~0U;
    const auto slots = host_scratch<unsigned>(mask + 1);
    std::fill_n(slots.data(), mask + 1, vacant);
    for_each_record(of, [&](const share& /*from*/, record& each) {
      index_t at = each.place * 0x85ebca6bU >> (32 - bits);
      for (index_t step = 1; slots[at] != vacant && of.places[slots[at]] != each.place; ++step)
        at = (at + step) & mask;
      if (slots[at] == vacant) {
        slots[at] = static_cast<unsigned>(of.places.size());
        of.places.push_back(each.place);
      }
      each.place = slots[at];
    });
  }

  /// Wide rows go in bands of columns.
  void gather(table& tallies, const bucket& of) const {
    const index_t widest = cells_ / slots_of(of);
    const host_values<Job> values(job_);
    for (index_t first = 0; first < job_.width(); first += widest) {
      const index_t band = is_single ? 1 : std::min(widest, job_.width() - first);
      for_each_record(of, [=, &tallies](const share& from, const record& each) {
        if constexpr (is_single) {
          tallies.add(each.place, each.load);
        } else {
          const auto row = values.row(from.first + each.load);
          for (index_t i = 0; i < band; ++i) tallies.add(each.place * band + i, row(first + i));
        }
      });
      commit(tallies, of, first, band);
    }
  }

  /// A few hundred cells at a time. Listing the used ones takes no branch, and their elements are
  /// on their way to the cache before the first is rounded.
  void commit(table& tallies, const bucket& of, index_t first_column, index_t band) const {
    constexpr index_t stretch = 256;
    const index_t cells = slots_of(of) * band;
    for (index_t first = 0; first < cells; first += stretch) {
      index_t used[stretch];
      Number* elements[stretch];
      index_t count = 0;
      for (index_t cell = first; cell < std::min(first + stretch, cells); ++cell) {
        used[count] = cell;
        count += tallies.is_used(cell) ? 1 : 0;
      }
      for (index_t i = 0; i < count; ++i) {
        const auto slot = to_word(is_single ? used[i] : used[i] / band);
        const auto row = map_.key_of(of.number, of.places.empty() ? slot : of.places[slot]);
        elements[i] =
            out_.at(static_cast<index_t>(row), first_column + (is_single ? 0 : used[i] % band));
        __builtin_prefetch(elements[i], 1);
      }
      for (index_t i = 0; i < count; ++i) tallies.commit(used[i], elements[i]);
    }
  }

  const Job& job_;
  bucket_map map_;
  index_t threads_;
  typename Job::output out_;
  std::vector<share> shares_;
  std::vector<bucket> buckets_;  // that have records
  index_t cells_ = 0;            // in each table
};

}  // namespace ATOMSPAN_NAMESPACE::detail
