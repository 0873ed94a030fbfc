// Adds a vector, atomically in each component.
#pragma once

#include <atomspan/atomic/lanes.hpp>
#include <atomspan/atomic/update.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

/// By masks, since nvcc would turn a choice into an index, and move the vector to the stack.
template <int Lanes>
ATOMSPAN_FUNCTION float component_of(pack<float, Lanes> vector, int wanted) {
  unsigned bits = 0;
  ATOMSPAN_UNROLL
  for (int i = 0; i < Lanes; ++i) bits |= to_word(vector.lane[i]) & (0U - unsigned{i == wanted});
  return detail::bit_cast<float>(bits);
}

/// Adds component by component, as a zero or tiny one requires. Lanes form teams that take their
/// members' vectors in turn, a component each, so that one vector's adds reach the cache together.
template <thread_scope Scope, assume Assume, int Lanes>
ATOMSPAN_FUNCTION void add_in_teams(const target::converged_lanes& lanes, pack<float, Lanes>* cell,
                                    pack<float, Lanes> operand, memory_order order) {
  constexpr target::lane_mask team = (1U << Lanes) - 1;
  const int lane = target::own_lane();
  const int first = lane & -Lanes;
  const bool complete = (lanes.matching(static_cast<unsigned>(order)) >> first & team) == team;
  const auto address = static_cast<lib::int64_t>(number_of_address(cell));

  lanes.meet();  // so that each lane's fence covers the whole team
  const memory_order step = target::begin_steps<Scope>(order);
  ATOMSPAN_NO_UNROLL
  for (int turn = 0; turn < Lanes; ++turn) {
    const int owner = complete ? first + turn : lane;
    const int component = complete ? lane - first : turn;
    const float value = component_of(read_lane(lanes, operand, owner), component);
    // A step from this lane's pointer, so that the compiler still knows the address space.
    char* const start =
        reinterpret_cast<char*>(cell) + (read_lane(lanes, address, owner) - address);
    update<Scope, Assume, result::unused>(add_op{}, reinterpret_cast<float*>(start) + component,
                                          value, step, order != memory_order::relaxed);
  }
  lanes.meet();
}

template <thread_scope Scope, assume Assume, class Float, int Lanes>
ATOMSPAN_FUNCTION void add_vector(pack<Float, Lanes>* cell, pack<Float, Lanes> operand,
                                  bool aligned, memory_order order) {
  if (aligned && !target::is_private(cell)) {
    if constexpr (one_of<Float, float> && has_native<Scope, Assume, add_op, pack<Float, Lanes>> &&
                  !assumes<Assume, assume::no_subnormals>) {
      if (!target::is_shared(cell)) {
        const target::converged_lanes lanes;
        if (lanes.where(!survives_flushing(operand)) != 0) {
          return add_in_teams<Scope, Assume>(lanes, cell, operand, order);
        }
      }
    }
    pack<Float, Lanes> previous{};
    if (try_native<Scope, Assume, result::unused>(add_op{}, cell, operand, order, previous)) return;
  }
  const memory_order step = target::begin_steps<Scope>(order);
  ATOMSPAN_UNROLL
  for (int i = 0; i < Lanes; ++i) {
    update<Scope, Assume, result::unused>(add_op{}, reinterpret_cast<Float*>(cell) + i,
                                          operand.lane[i], step, order != memory_order::relaxed);
  }
}

}  // namespace ATOMSPAN_NAMESPACE::detail
