// Times GPU work with device events.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "benchmarks/cases.hpp"
#include "support/gpu.hpp"

namespace bench {

struct contender {
  std::function<void()> run;
  std::function<void()> reset = [] {};  // before each run, not timed
  std::function<void()> check = [] {};  // after the warm-up; throws if the result is wrong
};

inline double time_once(const contender& timed) {
  GPU(Event_t) start{};
  GPU(Event_t) stop{};
  GPU_CALL(EventCreate, &start);
  GPU_CALL(EventCreate, &stop);
  timed.reset();
  GPU_CALL(EventRecord, start);
  timed.run();
  GPU_CALL(EventRecord, stop);
  support::finish_kernels();
  float milliseconds = 0;
  GPU_CALL(EventElapsedTime, &milliseconds, start, stop);
  GPU_CALL(EventDestroy, start);
  GPU_CALL(EventDestroy, stop);
  return milliseconds;
}

struct timing {
  double median;
  double slow;  // the 95th percentile
};

/// A case whose slow runs are reported too.
inline void record_case(const std::string& name, timing ours, const char* peer, timing theirs) {
  record_case(name, ours.median, peer, theirs.median);
  record_case(name + ", 95th percentile", ours.slow, peer, theirs.slow);
}

/// The milliseconds of each contender, after one warm-up. They take turns, so that a drift in
/// clocks falls on all alike. Each runs `most_rounds` times, or until it has used `budget`
/// milliseconds and run three times. One whose first run takes ten times that is timed by that run.
inline std::vector<timing> timings(const std::vector<contender>& contenders, int most_rounds = 21,
                                   double budget = 30) {
  std::vector<std::vector<double>> times(contenders.size());
  std::vector<double> spent(contenders.size());
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const double first = time_once(contenders[i]);
    contenders[i].check();
    if (first > 10 * budget) times[i] = {spent[i] = first};
  }
  for (int round = 0; round < most_rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (spent[i] > (round < 3 ? 10 * budget : budget)) continue;
      times[i].push_back(time_once(contenders[i]));
      spent[i] += times[i].back();
    }
  }
  std::vector<timing> found;
  for (auto& runs : times) {
    std::sort(runs.begin(), runs.end());
    found.push_back(
        {(runs[runs.size() / 2] + runs[(runs.size() - 1) / 2]) / 2, runs[runs.size() * 95 / 100]});
  }
  return found;
}

/// Enough runs to see the slow ones, for kernels with a retry loop.
inline std::vector<timing> many_timings(const std::vector<contender>& contenders) {
  return timings(contenders, 101, 100);
}

inline std::vector<double> median_times(const std::vector<contender>& contenders) {
  std::vector<double> medians;
  for (const timing each : timings(contenders)) medians.push_back(each.median);
  return medians;
}

}  // namespace bench
