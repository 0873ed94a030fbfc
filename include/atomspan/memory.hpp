// Asks what atomics can do in a piece of memory on this machine. Host side.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/runtime/interface.hpp>
#if ATOMSPAN_HAS_GPU
#include <atomspan/runtime/gpu/vendor_runtime.hpp>
#endif

namespace ATOMSPAN_NAMESPACE {

/// Throws `gpu_error` if the runtime fails, and `std::invalid_argument` for a null pointer.
memory_report inspect_memory(const void* pointer);

}  // namespace ATOMSPAN_NAMESPACE

#endif
