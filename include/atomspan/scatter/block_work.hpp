// Sums over the threads of a warp or a block.
#pragma once

#include <atomspan/reduce/reducer.hpp>
#include <atomspan/reduce/runs.hpp>
#include <atomspan/scatter/bucket_plan.hpp>
#include <atomspan/scatter/words.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// Lanes that leave a loop of atomic updates at different turns go on apart, until they are told to
/// meet. Every lane must call it.
ATOMSPAN_DEVICE void meet_warp() { platform::lanes_where(true); }

/// Over this lane and those below. Every lane must call it.
ATOMSPAN_DEVICE unsigned sum_through_lane(unsigned value) {
  ATOMSPAN_UNROLL
  for (unsigned distance = 1; distance < platform::warp_lanes(); distance *= 2) {
    const unsigned below = platform::from_lane_below(value, distance);
    value += warp_lane() >= distance ? below : 0;
  }
  return value;
}

struct running_sum {
  unsigned before;  // over the threads below this one
  unsigned total;
};

/// The head of a kernel's shared memory.
template <class Own>
struct block_notes {
  ATOMSPAN_DEVICE static block_notes& get() {
    static_assert(sizeof(block_notes) <= block_notes_bytes);
    return *static_cast<block_notes*>(platform::dynamic_shared_memory());
  }
  template <class T>
  ATOMSPAN_DEVICE static T* rest() {
    return reinterpret_cast<T*>(static_cast<char*>(platform::dynamic_shared_memory()) +
                                block_notes_bytes);
  }

  /// Every thread must call it, and it is a barrier.
  ATOMSPAN_DEVICE running_sum sum(unsigned value) {
    const unsigned lanes = platform::warp_lanes();
    const auto last = static_cast<int>(lanes - 1);
    const unsigned through = sum_through_lane(value);
    if (warp_lane() == lanes - 1) of_warp[threadIdx.x / lanes] = through;
    __syncthreads();
    const unsigned warps =
        sum_through_lane(warp_lane() < blockDim.x / lanes ? of_warp[warp_lane()] : 0);
    const unsigned own_warp = platform::from_lane(warps, static_cast<int>(threadIdx.x / lanes));
    const running_sum made{own_warp - platform::from_lane(through, last) + through - value,
                           platform::from_lane(warps, last)};
    __syncthreads();
    return made;
  }

  Own own;
  unsigned of_warp[32];
};

}  // namespace ATOMSPAN_NAMESPACE::detail
