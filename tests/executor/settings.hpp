// The machine that the executor stands in for.
#pragma once

#include <cstddef>

namespace executor {

inline constexpr int multiprocessors = 4;
inline constexpr unsigned most_threads = 1024;  // in a block
inline constexpr std::size_t shared_bytes = 64 << 10;
inline constexpr std::size_t memory_bytes = std::size_t{64} << 30;

/// A test may change these while no kernel runs.
struct machine_settings {
  unsigned lanes;  ///< ATOMSPAN_LANES, or 64
  unsigned seed;   ///< ATOMSPAN_SEED, or 1. Each launch takes it and adds one
  bool flushes;    ///< ATOMSPAN_FLUSH: as if built with -fgpu-flush-denormals-to-zero

  bool link_atomics = true;     ///< whether the links to the host and the peer carry any
  bool hmm = false;             ///< whether pages move on demand, and all are reachable
  bool answers_origins = true;  ///< whether ROCr can be asked who allocated something
};

machine_settings& settings();

/// For a kernel that breaks a rule of the machine. It ends the process.
[[noreturn]] void fail(const char* rule);

}  // namespace executor
