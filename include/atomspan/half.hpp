// Atomics on half and bfloat16. `half`, `bfloat16`, `half2` and `bfloat162` name the vendor's
// types where there are any, and this header includes the vendor's.
#pragma once

#include <atomspan/core/language.hpp>
#if ATOMSPAN_HAS_CXX20

#include <atomspan/atomic_ref.hpp>
#include ATOMSPAN_PLATFORM_INTEROP(half.hpp)

#endif
