// On the host, a block is one thread.
#pragma once

namespace atomspan::detail::host_backend {

inline unsigned block_thread() { return 0; }
inline unsigned block_threads() { return 1; }
inline unsigned block_number() { return 0; }
inline void block_barrier() {}

inline constexpr bool device_memory_is_faster = false;

}  // namespace atomspan::detail::host_backend
