// Litmus tests. Each also has a relaxed variant that is wrong; hardware need not show it, so that
// one's failures are only reported. Under ThreadSanitizer it must be flagged.
#include <doctest/doctest.h>

#include "tests/support/pair.hpp"

using namespace atomspan;
using namespace testing;

namespace {

constexpr int rounds = 1000;
constexpr int line = 64;  // ints; keeps each variable on its own cache line

#if defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

/// Party 0 writes plain data and raises a flag. Party 1, which has the old data cached, must see
/// the new. `Flag` chooses the path: an int is stored, a byte goes through the loop.
template <thread_scope Scope, memory_order Order, bool Fenced, class Flag>
struct message_passing {
  ATOMSPAN_HOST_DEVICE void operator()(int party) const {
    constexpr memory_order on_flag = Fenced ? memory_order::relaxed : Order;
    int& data = memory[0];
    const auto flag = make_ref<Scope, on_flag>(*reinterpret_cast<Flag*>(memory + line));
    const auto answer = make_ref<Scope, Order>(memory[2 * line]);
    for (int round = 0; round < rounds; ++round) {
      if (party == 0) {
        data = round + 1;
        if (Fenced) atomic_fence<Scope>(order::release);
        if constexpr (sizeof(Flag) == 1) {
          flag.store_add(1);
        } else {
          flag = round + 1;
        }
        flag.notify_one();
        answer.wait(round);
      } else {
        flag.wait(static_cast<Flag>(round));
        if (Fenced) atomic_fence<Scope>(order::acquire);
        if (data != round + 1) ++memory[3 * line];
        answer = round + 1;
      }
    }
  }
  int* memory;
};

template <thread_scope Scope, memory_order Order, bool Fenced = false, class Flag = int>
int stale_reads() {
  const support::buffer<int> memory(4 * line, memory_for(Scope));
  run_pair(Scope, message_passing<Scope, Order, Fenced, Flag>{memory.data()});
  return memory.read()[3 * line];
}

/// Each party stores to its own variable and loads the other's. One at least must see the store.
template <thread_scope Scope, memory_order Order>
struct store_buffering {
  ATOMSPAN_HOST_DEVICE void operator()(int party) const {
    const auto view = atomic_view<Scope, Order>(device_span(memory, 3, 2, rounds));
    for (int round = 0; round < rounds; ++round) {
      view(0, party, round).store(1, order::relaxed);
      view(0, 1 - party, round).wait(0, order::relaxed);
      view(1, party, round) = 1;
      view.span()(2, party, round) = view(1, 1 - party, round);
    }
  }
  int* memory;
};

template <thread_scope Scope, memory_order Order>
int rounds_where_neither_saw() {
  const support::buffer<int> memory(6 * rounds, memory_for(Scope));
  run_pair(Scope, store_buffering<Scope, Order>{memory.data()});
  const std::vector<int> cells = memory.read();
  const device_span saw(cells.data() + 4 * rounds, 2, rounds);
  int blind = 0;
  for (int round = 0; round < rounds; ++round) blind += saw(0, round) + saw(1, round) == 0 ? 1 : 0;
  return blind;
}

template <thread_scope Scope>
void check_scope() {
  CHECK(stale_reads<Scope, memory_order::acq_rel>() == 0);
  CHECK(stale_reads<Scope, memory_order::seq_cst>() == 0);
  // ThreadSanitizer does not understand fences.
  if (!sanitized) CHECK(stale_reads<Scope, memory_order::acq_rel, true>() == 0);
  CHECK(stale_reads<Scope, memory_order::acq_rel, false, std::uint8_t>() == 0);
  CHECK(rounds_where_neither_saw<Scope, memory_order::seq_cst>() == 0);
}

template <thread_scope Scope>
void report_relaxed(const std::string& scope) {
  MESSAGE(scope, " scope, of ", rounds,
          " relaxed rounds: ", (stale_reads<Scope, memory_order::relaxed>()), " stale reads, ",
          (rounds_where_neither_saw<Scope, memory_order::relaxed>()), " buffered stores");
}

/// The lock is tried, used and freed within one pass of the loop, which suits AMD's wavefronts.
template <class Lock, memory_order Order>
struct locked_increment {
  ATOMSPAN_HOST_DEVICE void operator()(device_span<int> cells, index_t /*id*/) const {
    const auto lock = make_ref<thread_scope::device, Order>(*reinterpret_cast<Lock*>(cells.data()));
    for (int done = 0; done < 2;) {
      if (lock.exchange(1) == 0) {
        ++cells[line];
        ++done;
        lock = 0;
      }
    }
  }
};

template <class Lock, memory_order Order>
int lost_increments(place where) {
  constexpr int threads = 600;
  return 2 * threads -
         run_on(where, std::vector<int>(2 * line), threads, locked_increment<Lock, Order>{})[line];
}

#if defined(__HIP__)
constexpr bool lanes_wait_in_step = true;
#else
constexpr bool lanes_wait_in_step = false;
#endif

}  // namespace

TEST_CASE("orders hold at warp scope" * doctest::skip(lanes_wait_in_step)) {
  check_scope<thread_scope::warp>();
}
TEST_CASE("orders hold at block scope") { check_scope<thread_scope::block>(); }
TEST_CASE("orders hold at cluster scope") { check_scope<thread_scope::cluster>(); }
TEST_CASE("orders hold at device scope") { check_scope<thread_scope::device>(); }
TEST_CASE("orders hold at system scope") { check_scope<thread_scope::system>(); }

TEST_CASE("a spin lock guards plain data") {
  for (const place where : places()) {
    if (where == place::pinned) continue;  // spinning across the bus takes minutes
    CHECK(lost_increments<int, memory_order::acq_rel>(where) == 0);
    CHECK(lost_increments<std::uint8_t, memory_order::acq_rel>(where) == 0);
  }
}

TEST_CASE("relaxed message passing" * doctest::skip() * doctest::test_suite("broken")) {
  if (!lanes_wait_in_step) report_relaxed<thread_scope::warp>("warp");
  report_relaxed<thread_scope::block>("block");
  report_relaxed<thread_scope::cluster>("cluster");
  report_relaxed<thread_scope::device>("device");
  report_relaxed<thread_scope::system>("system");
}

TEST_CASE("relaxed spin lock" * doctest::skip() * doctest::test_suite("broken")) {
  MESSAGE((lost_increments<int, memory_order::relaxed>(place::global)), " increments lost");
}
