// The threads that share the work on a block's table. Making a crew is a barrier.
#pragma once

#include <atomspan/atomic/reference.hpp>
#include ATOMSPAN_PLATFORM_ARCH(block.hpp)
#include ATOMSPAN_TARGET_ARCH(block.hpp)

namespace ATOMSPAN_NAMESPACE::detail {

/// For the library's kernels, in which no thread ends early.
struct whole_block {
  ATOMSPAN_FUNCTION explicit whole_block(unsigned* /*word*/) { wait(); }
  ATOMSPAN_FUNCTION static void wait() { target::block_barrier(); }

  unsigned rank = target::block_thread();
  unsigned size = target::block_threads();
};

/// For a user's kernel, in which any thread may have returned.
struct remaining_threads {
  /// They count themselves on `word`, since the user's storage may have none to spare. Rank 0 puts
  /// its value back, so only that thread may use it before the next barrier. It is null if there
  /// is no work to share.
  ATOMSPAN_FUNCTION explicit remaining_threads(unsigned* word) {
    if (target::meet_remaining() || word == nullptr) return;
    const auto counter = make_relaxed_ref<thread_scope::block>(*word);
    const unsigned start = read_own(word);
    wait();
    rank = counter.fetch_add(1) - start;
    wait();
    size = counter.load() - start;
    wait();
    if (rank == 0) write_own(word, start);
  }
  ATOMSPAN_FUNCTION static void wait() { target::meet_remaining(); }

  unsigned rank = target::block_thread();
  unsigned size = target::block_threads();
};

/// The lanes of one warp that run together, which wait for nobody else. Making it is no barrier.
struct these_lanes {
  ATOMSPAN_FUNCTION void wait() const { lanes.meet(); }

  target::converged_lanes lanes;
  unsigned rank = static_cast<unsigned>(target::count_of(lanes.mask() & lanes_below()));
  unsigned size = static_cast<unsigned>(target::count_of(lanes.mask()));
};

}  // namespace ATOMSPAN_NAMESPACE::detail
