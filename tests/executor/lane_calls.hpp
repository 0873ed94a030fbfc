// Tells from a vote's or a shuffle's caller which lanes it is for.
#pragma once

#include <source_location>
#include <string_view>

#include "tests/executor/thread.hpp"

namespace executor {

/// Not inlined, so that its return address tells one place in a kernel from another.
[[gnu::noinline]] inline std::uint64_t call_from(std::source_location caller, unsigned value,
                                                 int source) {
  const std::string_view function = caller.function_name();
  lane_call call{lane_call::among::all, caller.line(), value, source};
  if (function.find("converged_lanes::converged_lanes") != function.npos) {
    call.who = lane_call::among::whoever;
    call.place = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  } else if (function.find("converged_lanes::") != function.npos) {
    call.who = lane_call::among::group;
  }
  return call_lanes(call);
}

/// The GPU's lanes run in step, and its barrier only holds back the compiler. A group's waits here.
inline void meet_from(std::source_location caller) {
  if (std::string_view(caller.function_name()).find("converged_lanes::") !=
      std::string_view::npos) {
    call_from(caller, 0, lane_call::vote);
  }
}

}  // namespace executor
