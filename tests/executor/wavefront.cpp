#include "tests/executor/wavefront.hpp"

#include <bit>

#include "tests/executor/settings.hpp"

namespace executor {
namespace {

using enum lane_call::among;

unsigned first_of(lane_set lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

}  // namespace

wavefront::wavefront(unsigned lanes) : live_(~lane_set{0} >> (64 - lanes)) {}

void wavefront::arrive(unsigned lane, const lane_call& call) {
  calls_[lane] = call;
  waiting(call.who) |= lane_set{1} << lane;
}

lane_set wavefront::settle(lane_set parked, bool impatient) {
  if (live_ != 0 && waiting(all) == live_) return complete(live_);
  lane_set done = 0;
  for (lane_set left = waiting(group); left != 0;) {
    const lane_set members = groups_[first_of(left)] & live_;
    left &= ~members;
    if ((members & ~waiting(group)) == 0) done |= complete(members);
  }
  if (impatient || (waiting(all) | waiting(whoever) | waiting(group) | parked) == live_) {
    while (waiting(whoever) != 0) {
      const lane_set members = at_same_place(waiting(whoever));
      for_each_lane(members, [&](unsigned lane) { groups_[lane] = members; });
      done |= complete(members);
    }
  }
  return done;
}

/// As the first of them.
lane_set wavefront::at_same_place(lane_set lanes) const {
  lane_set found = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    found |= lane_set{calls_[lane].place == calls_[first_of(lanes)].place} << lane;
  });
  return found;
}

lane_set wavefront::complete(lane_set lanes) {
  if (at_same_place(lanes) != lanes) fail("lanes that must call together are at different calls");
  lane_set votes = 0;
  for_each_lane(lanes, [&](unsigned lane) { votes |= lane_set{calls_[lane].value != 0} << lane; });
  for_each_lane(lanes, [&](unsigned lane) {
    constexpr std::uint32_t from_absent_lane = 0xa5a5a5a5;
    const int source = calls_[lane].source;
    if (source == lane_call::vote) {
      answers_[lane] = votes;
    } else {
      const auto from = static_cast<unsigned>(source);
      answers_[lane] = (lanes >> from & 1) != 0 ? calls_[from].value : from_absent_lane;
    }
  });
  waiting(calls_[first_of(lanes)].who) &= ~lanes;
  return lanes;
}

}  // namespace executor
