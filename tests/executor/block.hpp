// Runs one block on the calling host thread, with a fibre for each of its threads.
#pragma once

#include <boost/context/stack_context.hpp>
#include <random>
#include <vector>

#include "tests/executor/grid.hpp"

namespace executor {

/// Grown as needed, and kept from block to block.
using fibre_stacks = std::vector<boost::context::stack_context>;

/// Now and then it calls `let_others_run`.
void run_block(const kernel_launch& launch, std::uint64_t number, fibre_stacks& stacks,
               std::mt19937& random, const std::function<void()>& let_others_run);

}  // namespace executor
