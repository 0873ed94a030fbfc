// How a thread stands back after losing a compare-and-swap, or while it waits.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE::detail::gpu_backend {

/// Sleeps for a random share of the time already spent. Crowds thin out, and yet the unluckiest
/// thread holds up its kernel by no more than that share.
class back_off {
 public:
  /// False, with no sleep, if the thread has only just begun to retry.
  ATOMSPAN_DEVICE bool sleep() const {
    const unsigned now = cycles();
    const unsigned longest = min((now - began_) / 12, 1U << 21);
    if (longest < 1024) return false;
    // Sleepers wake together, at a multiple of what they asked for, so each closes in on its time.
    // What is left wraps when it is due, and is as wild if the clock jumps.
    const unsigned due = now + __umulhi(now * 0x9e3779b1U, longest);
    for (unsigned left = due - now; left < longest; left = due - cycles()) __nanosleep(left / 4);
    return true;
  }

 private:
  ATOMSPAN_DEVICE static unsigned cycles() { return static_cast<unsigned>(clock64()); }

  unsigned began_ = cycles();
};

ATOMSPAN_DEVICE unsigned draw_lot() {
  unsigned cycles = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles));
  return cycles * 0x9e3779b1U;
}

/// Between the polls of a wait: spins at first, then sleeps for up to 4 microseconds.
ATOMSPAN_DEVICE void pause(unsigned polls) {
  constexpr unsigned spins = 8;
  if (polls >= spins) __nanosleep(32U << min(polls - spins, 7U));
}

}  // namespace ATOMSPAN_NAMESPACE::detail::gpu_backend
