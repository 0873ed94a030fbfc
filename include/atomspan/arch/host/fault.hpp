// A fault on the CPU is an exception.
#pragma once

#include <atomspan/core/errors.hpp>

namespace ATOMSPAN_NAMESPACE::detail::host_backend {

inline void pretend_to_use(unsigned /*value*/) {}

inline grid_position position() { return {}; }

[[noreturn]] inline void fail(fault what) { raise(what); }

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend
