// A fault on the CPU is an exception.
#pragma once

#include <atomspan/detail/errors.hpp>

namespace atomspan::detail::host_backend {

inline constexpr bool is_gpu = false;

inline void pretend_to_use(unsigned /*value*/) {}

inline grid_position position() { return {}; }

[[noreturn, gnu::cold, gnu::noinline]] inline void fail(fault what) {
  raise(what.kind, fault_text(what).text);
}

}  // namespace atomspan::detail::host_backend
