#include "tests/executor/block.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <thread>
#include <utility>

#include "tests/executor/settings.hpp"
#include "tests/executor/shared_memory.hpp"

namespace executor {
namespace {

using boost::context::fiber;
using boost::context::stack_context;

struct borrowed_stack {
  stack_context allocate() const { return stack; }
  void deallocate(stack_context& /*stack*/) const noexcept {}
  stack_context stack;
};

struct thread {
  position at;
  unsigned wave;
  stack_context stack;
  fiber other_side;  // the thread while it is stopped, and the block while it runs
};

/// Why a thread has stopped.
enum class stop { step, doze, barrier, lanes, end };

class block {
 public:
  block(const kernel_launch& launch, std::uint64_t number, fibre_stacks& stacks)
      : lanes_(settings().lanes),
        live_(static_cast<unsigned>(launch.threads.count())),
        shared_(launch.dynamic_bytes),
        threads_(live_) {
    while (stacks.size() < live_) {
      stacks.push_back(boost::context::protected_fixedsize_stack(512 << 10).allocate());
      // Tops at the same offset in their pages would share a few cache sets.
      const std::size_t stagger = stacks.size() % 16 * 256;
      stacks.back().sp = static_cast<char*>(stacks.back().sp) - stagger;
      stacks.back().size -= stagger;
    }
    for (unsigned id = 0; id < live_; ++id) {
      if (id % lanes_ == 0) waves_.emplace_back(std::min(lanes_, live_ - id));
      thread& made = threads_[id];
      made.at = {launch.threads.at(id), launch.blocks.at(number), launch.threads, launch.blocks,
                 id % lanes_};
      made.wave = id / lanes_;
      made.stack = stacks[id];
      made.other_side = fiber(std::allocator_arg, borrowed_stack{made.stack},
                              [this, &made, &launch](fiber&& scheduler) {
                                made.other_side = std::move(scheduler);
                                launch.body();
                                why_ = stop::end;
                                return std::move(made.other_side);
                              });
      ready_.push_back(&made);
    }
    at_barrier_.resize(waves_.size());
  }

  void run(std::mt19937& random, const std::function<void()>& let_others_run) {
    while (!ready_.empty()) {
      std::swap(ready_[random() % ready_.size()], ready_.back());
      running_ = ready_.back();
      running_->other_side = std::move(running_->other_side).resume();
      const auto luck = random();
      after_stop(luck % 512 == 0);
      // Changing host threads is slow, so blocks take longer turns than their threads do.
      if (luck / 512 % (why_ == stop::doze ? 16 : 1024) == 0) let_others_run();
    }
    if (live_ != 0) fail("a vote or shuffle that some of its lanes never reach");
  }

  // The running thread calls the rest.

  const thread& running() const { return *running_; }
  const shared_memory& shared() const { return shared_; }

  void pause(stop why) {
    why_ = why;
    thread& own = *running_;
    own.other_side = std::move(own.other_side).resume();
  }

  std::uint64_t call_lanes(const lane_call& call) {
    wavefront& wave = waves_[running_->wave];
    wave.arrive(running_->at.lane, call);
    pause(stop::lanes);
    return wave.answer(running_->at.lane);
  }

 private:
  void after_stop(bool impatient) {
    const unsigned wave = running_->wave;
    if (why_ != stop::step && why_ != stop::doze) ready_.pop_back();
    if (why_ == stop::barrier) {
      at_barrier_[wave] |= lane_set{1} << running_->at.lane;
      ++arrived_;
    } else if (why_ == stop::end) {
      waves_[wave].leave(running_->at.lane);
      --live_;
    }
    wake(wave, waves_[wave].settle(at_barrier_[wave], impatient));
    if (arrived_ == live_) {
      for (unsigned each = 0; each < waves_.size(); ++each)
        wake(each, std::exchange(at_barrier_[each], 0));
      arrived_ = 0;
    }
  }

  void wake(unsigned wave, lane_set lanes) {
    for_each_lane(lanes, [&](unsigned lane) { ready_.push_back(&threads_[wave * lanes_ + lane]); });
  }

  unsigned lanes_;
  unsigned live_;
  unsigned arrived_ = 0;  // at the barrier
  shared_memory shared_;
  std::vector<thread> threads_;
  std::vector<wavefront> waves_;
  std::vector<lane_set> at_barrier_;
  std::vector<thread*> ready_;
  thread* running_ = nullptr;
  stop why_ = stop::step;
};

thread_local block* current = nullptr;

}  // namespace

void run_block(const kernel_launch& launch, std::uint64_t number, fibre_stacks& stacks,
               std::mt19937& random, const std::function<void()>& let_others_run) {
  block made(launch, number, stacks);
  current = &made;  // after the constructor, which fills thread-local storage with rubbish
  made.run(random, let_others_run);
  current = nullptr;
}

bool in_kernel() { return current != nullptr; }

const position& here() {
  static constexpr position alone;
  return in_kernel() ? current->running().at : alone;
}

bool is_shared(const void* address) { return in_kernel() && current->shared().holds(address); }

bool is_private(std::uintptr_t address) {
  if (!in_kernel()) return false;
  const stack_context& stack = current->running().stack;
  return reinterpret_cast<std::uintptr_t>(stack.sp) - address < stack.size;
}

void step() {
  if (in_kernel()) current->pause(stop::step);
}

void doze() {
  std::this_thread::yield();  // one of the two may be on the host
  if (in_kernel()) current->pause(stop::doze);
}

void barrier() {
  if (in_kernel()) current->pause(stop::barrier);
}

std::uint64_t call_lanes(const lane_call& call) {
  return in_kernel() ? current->call_lanes(call) : call.value;
}

}  // namespace executor
