// Runs a kernel. Several blocks are under way at once, but only one thread moves at a time, so a
// seed decides the whole interleaving.
#pragma once

#include <functional>

#include "tests/executor/thread.hpp"

namespace executor {

struct kernel_launch {
  extent blocks;
  extent threads;
  std::size_t dynamic_bytes;
  std::function<void()> body;
};

/// Returns when it has ended.
void run_grid(const kernel_launch& launch);

}  // namespace executor
