// Which lanes of a wavefront make a vote or a shuffle together.
//
// Lanes run at their own pace and meet only here, so this holds the library to the rule in its
// duties.hpp: a call from `converged_lanes` is for the lanes that made that object, and any other
// is for every lane that has not ended.
#pragma once

#include <array>
#include <cstdint>

namespace executor {

using lane_set = std::uint64_t;

struct lane_call {
  enum class among {
    all,
    whoever,  ///< the lanes that are at this place, which then form a group
    group,    ///< the last that the lane joined
  };
  static constexpr int vote = -1;

  among who;
  std::uintptr_t place;  ///< lanes at different places never meet
  std::uint32_t value;
  int source;  ///< the lane to read, or `vote`
};

class wavefront {
 public:
  explicit wavefront(unsigned lanes);

  void arrive(unsigned lane, const lane_call& call);
  void leave(unsigned lane) { live_ &= ~(lane_set{1} << lane); }

  /// Completes the calls that can be, and returns their lanes. Those that would go with whoever is
  /// there wait for more, unless it is `impatient` or the others are waiting or `parked`.
  lane_set settle(lane_set parked, bool impatient);

  std::uint64_t answer(unsigned lane) const { return answers_[lane]; }

 private:
  lane_set& waiting(lane_call::among who) { return waiting_[static_cast<unsigned>(who)]; }
  lane_set at_same_place(lane_set lanes) const;
  lane_set complete(lane_set lanes);

  lane_set live_;
  std::array<lane_set, 3> waiting_{};
  std::array<lane_call, 64> calls_{};
  std::array<lane_set, 64> groups_{};
  std::array<std::uint64_t, 64> answers_{};
};

/// Calls visit(lane) for each.
template <class Visit>
void for_each_lane(lane_set lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctzll(lanes)));
}

}  // namespace executor
