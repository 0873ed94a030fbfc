// Where the library's own calls should work: on the GPU in a GPU build, else on the host.
#pragma once

#include <atomspan/runtime/places.hpp>

#include "support/gpu.hpp"

namespace support {

#if GPU_BUILD
inline atomspan::on_gpu here() { return atomspan::on_gpu{}; }
#else
inline atomspan::on_host_t here() { return atomspan::on_host; }
#endif

}  // namespace support
