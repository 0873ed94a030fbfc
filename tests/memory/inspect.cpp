#include <doctest/doctest.h>

#include <atomspan/memory.hpp>

#include "support/buffer.hpp"

using namespace atomspan;

#if GPU_BUILD
TEST_CASE("each allocator's memory is recognised") {
  int pageable = 0;
  const support::buffer<int> device(4);
  const support::buffer<int> pinned(4, support::memory::pinned);
  const support::buffer<int> managed(4, support::memory::managed);
  const memory_report own = inspect_memory(device.data() + 3);
  CHECK(own.kind == memory_kind::device);
  CHECK(own.device_memory);
  CHECK(own.widest_scope >= thread_scope::device);
  CHECK(inspect_memory(pinned.data()).kind == memory_kind::pinned);
  CHECK(inspect_memory(managed.data()).kind == memory_kind::managed);
  CHECK(inspect_memory(&pageable).kind == memory_kind::pageable);
  for (const int* const other : {pinned.data(), managed.data(), &pageable}) {
    CHECK_FALSE(inspect_memory(other).device_memory);
    MESSAGE(inspect_memory(other).reason);
  }
}
#else
TEST_CASE("the verdict follows from the facts") {
  const auto judge = [](detail::memory_facts facts) { return detail::judge_memory(facts); };
  using enum memory_kind;
  CHECK(judge({pageable, false, true, false, true, false}).reason ==
        "ordinary host memory, which this GPU cannot reach");
  CHECK_FALSE(judge({peer, false, true, false, true, false}).widest_scope);
  // NVIDIA does the update itself, so only the other processors are left out.
  CHECK(judge({pinned, true, true, false, false, false}).widest_scope == thread_scope::device);
  CHECK(judge({pinned, true, true, false, true, true}).widest_scope == thread_scope::system);
  // An AMD platform with no host atomics, or a runtime that cannot tell.
  CHECK_FALSE(judge({pinned, true, true, false, false, true}).widest_scope);
  CHECK(judge({managed, true, true, false, std::nullopt, true}).reason.find("cannot say") !=
        std::string::npos);
  const memory_report coarse = judge({device, true, false, false, false, false});
  CHECK(coarse.widest_scope == thread_scope::device);
  CHECK(coarse.device_memory);
  CHECK_FALSE(judge({device, true, true, true, true, false}).device_memory);
}

TEST_CASE("a null pointer, or a program without a runtime, is an error") {
  const int cell = 0;
  CHECK_THROWS_AS(inspect_memory(nullptr), std::invalid_argument);
  CHECK_THROWS_WITH_AS(inspect_memory(&cell), doctest::Contains("no GPU runtime"), gpu_error);
}
#endif
