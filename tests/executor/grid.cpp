#include "tests/executor/grid.hpp"

#include <semaphore.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "tests/executor/block.hpp"
#include "tests/executor/settings.hpp"

namespace executor {
namespace {

/// Fewer than the multiprocessors, so that some blocks start after others have ended.
constexpr unsigned resident_blocks = multiprocessors - 1;

/// Each seat is a host thread that runs blocks, and they pass one turn among them.
class grid {
 public:
  explicit grid(const kernel_launch& launch) : launch_(launch), random_(settings().seed++) {
    for (unsigned seat = 0; seat < resident_blocks; ++seat) {
      sem_init(&turns_[seat], 0, seat == 0 ? 1 : 0);
      if (seat < launch.blocks.count()) busy_.push_back(seat);
    }
  }

  void run() {
    std::vector<std::jthread> threads;
    for (const unsigned seat : std::vector(busy_)) threads.emplace_back([=, this] { serve(seat); });
  }

 private:
  void serve(unsigned seat) {
    static fibre_stacks stacks[resident_blocks];
    await(seat);
    while (next_block_ < launch_.blocks.count()) {
      run_block(launch_, next_block_++, stacks[seat], random_, [=, this] {
        pass_turn();
        await(seat);
      });
    }
    std::erase(busy_, seat);
    if (!busy_.empty()) pass_turn();
  }

  void pass_turn() { sem_post(&turns_[busy_[random_() % busy_.size()]]); }
  void await(unsigned seat) {
    while (sem_wait(&turns_[seat]) != 0) continue;  // a signal
  }

  const kernel_launch& launch_;
  std::mt19937 random_;
  std::uint64_t next_block_ = 0;
  std::vector<unsigned> busy_;
  sem_t turns_[resident_blocks];  // GCC 12's std::binary_semaphore can miss a wake-up
};

}  // namespace

void run_grid(const kernel_launch& launch) { grid(launch).run(); }

}  // namespace executor
