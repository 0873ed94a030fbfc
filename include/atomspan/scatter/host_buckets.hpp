// Scatter on the host into many bins. Each thread sorts a share of the updates by bucket, and then
// gathers whole buckets in its cache. All memory is taken before the first element changes.
#pragma once

#include <atomic>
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

  /// What one thread gathers in.
  struct bench {
    bench(index_t slots, index_t cells, bool hashes)
        : tallies(cells),
          places(host_scratch<unsigned>(hashes ? slots : 0)),
          slots_by_hash(host_scratch<unsigned>(hashes ? index_t{2} << bits_for(slots) : 0)) {}

    table tallies;
    unfilled_array<unsigned> places;
    unfilled_array<unsigned> slots_by_hash;
  };

 public:
  host_buckets(const Job& job, const host_plan& plan)
      : job_(job), map_(plan.map), threads_(plan.threads), out_(job.out) {}

  void run() {
    // A share's positions have 32 bits.
    shares_.resize(static_cast<std::size_t>(std::max(threads_, (job_.updates() >> 31) + 1)));
    in_shares(job_.updates(), std::ssize(shares_),
              [this](index_t part, index_t first, index_t last) {
                sort(shares_[static_cast<std::size_t>(part)], first, last);
              });

    std::vector<std::pair<index_t, unsigned>> by_size;
    index_t slots = 1;
    bool hashes = false;
    for (unsigned bucket = 0; bucket < map_.buckets(); ++bucket) {
      index_t count = 0;
      for (const share& each : shares_) count += each.starts[bucket + 1] - each.starts[bucket];
      if (count == 0) continue;
      by_size.emplace_back(count, bucket);
      hashes |= is_sparse(count);
      slots = std::max(slots,
                       is_sparse(count) ? std::min<index_t>(count, map_.places()) : map_.places());
    }
    std::sort(by_size.rbegin(), by_size.rend());
    cells_ = std::max(slots, std::min(slots * job_.width(), cached_cells));
    std::vector<bench> benches;
    for (index_t i = 0; i < std::min(threads_, std::ssize(by_size)); ++i)
      benches.emplace_back(slots, cells_, hashes);
    if (benches.empty()) return;

    std::atomic<std::size_t> taken = 0;
    in_shares(std::ssize(benches), std::ssize(benches), [&](index_t part, index_t, index_t) {
      for (std::size_t next = taken++; next < by_size.size(); next = taken++)
        gather(benches[static_cast<std::size_t>(part)], by_size[next].second, by_size[next].first);
    });
  }

 private:
  bool is_sparse(index_t count) const {
    return count < map_.places() / (is_single ? 16 : 2) || map_.places() > 16 * cached_cells;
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
        made.load = values(update, 0);
      } else {
        made.load = static_cast<unsigned>(update - first);
      }
    });
  }

  template <class Visit>
  void for_each_record(unsigned bucket, Visit visit) const {
    for (const share& each : shares_) {
      record* const end = each.records.data() + each.starts[bucket + 1];
      for (record* next = each.records.data() + each.starts[bucket]; next != end; ++next)
        visit(each, *next);
    }
  }

  /// Gives the places that occur slots from zero up, which replace them in the records.
  index_t number_places(bench& own, unsigned bucket, index_t count) const {
    const int bits = bits_for(std::min<index_t>(count, map_.places())) + 1;
    const index_t mask = (index_t{1} << bits) - 1;
    unsigned* const slots = own.slots_by_hash.data();
    unsigned* const places = own.places.data();
    constexpr unsigned vacant = ~0U;
    std::fill_n(slots, mask + 1, vacant);
    unsigned used = 0;
    for_each_record(bucket, [&](const share& /*from*/, record& each) {
      index_t at = each.place * 0x9e3779b9U >> (32 - bits);
      for (index_t step = 1; slots[at] != vacant && places[slots[at]] != each.place; ++step)
        at = (at + step) & mask;
      if (slots[at] == vacant) places[slots[at] = used++] = each.place;
      each.place = slots[at];
    });
    return used;
  }

  /// Wide rows go in bands of columns.
  void gather(bench& own, unsigned bucket, index_t count) const {
    const bool sparse = is_sparse(count);
    const index_t slots = sparse ? number_places(own, bucket, count) : map_.places();
    const host_values<Job> values(job_);
    for (index_t first = 0; first < job_.width(); first += cells_ / slots) {
      const index_t band = is_single ? 1 : std::min(cells_ / slots, job_.width() - first);
      for_each_record(bucket, [&tallies = own.tallies, values, first, band](const share& from,
                                                                            const record& each) {
        if constexpr (is_single) {
          tallies.add(each.place, each.load);
        } else {
          for (index_t i = 0; i < band; ++i)
            tallies.add(each.place * band + i, values(from.first + each.load, first + i));
        }
      });
      const auto row_of = [&](index_t slot) {
        return static_cast<index_t>(
            map_.key_of(bucket, to_word(sparse ? index_t{own.places[slot]} : slot)));
      };
      for (index_t slot = 0; slot < slots; ++slot) {
        // The output is seldom in the cache, and rounding would hide the next load from the core.
        const index_t ahead = row_of(std::min(slot + (sparse ? 8 : 64), slots - 1));
        if (ahead < job_.bins()) __builtin_prefetch(out_.at(ahead, first), 1);
        for (index_t i = 0; i < band; ++i) {
          if (own.tallies.is_used(slot * band + i))
            own.tallies.commit(slot * band + i, out_.at(row_of(slot), first + i));
        }
      }
    }
  }

  const Job& job_;
  bucket_map map_;
  index_t threads_;
  typename Job::output out_;
  std::vector<share> shares_;
  index_t cells_ = 0;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
