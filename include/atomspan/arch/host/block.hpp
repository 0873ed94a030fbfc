// On the host, a block is one thread.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE::detail::host_backend {

inline unsigned block_thread() { return 0; }
inline unsigned block_threads() { return 1; }
inline unsigned block_number() { return 0; }
inline unsigned long long grid_blocks() { return 1; }
inline void block_barrier() {}
inline bool meet_remaining() { return true; }

inline constexpr bool device_memory_is_faster = false;

}  // namespace ATOMSPAN_NAMESPACE::detail::host_backend
