// A fault on the CPU is an exception.
#pragma once

#include <atomspan/detail/errors.hpp>

namespace atomspan::detail::host_backend {

inline constexpr bool is_gpu = false;

inline void pretend_to_use(unsigned /*value*/) {}

inline grid_position position() { return {}; }

[[noreturn]] inline void fail(fault what) { raise(what); }

}  // namespace atomspan::detail::host_backend
