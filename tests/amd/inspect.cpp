// inspect_memory claims no more than is true of each kind of AMD memory.
#include <doctest/doctest.h>

#include <atomspan/memory.hpp>

#include "tests/amd/kinds.hpp"

using namespace atomspan;
using namespace testing;

namespace {
memory_report inspect(kind memory) { return inspect_memory(filled(memory, 8, 0).get() + 5); }
}  // namespace

TEST_CASE("only fine-grained memory has system scope, and only hipMalloc's is ordinary") {
  constexpr auto device = thread_scope::device;
  constexpr auto system = thread_scope::system;
  const struct {
    kind memory;
    memory_kind reported;
    thread_scope widest;
  } table[] = {
      {kind::ordinary, memory_kind::device, device},
      {kind::fine_grained, memory_kind::device, system},
      {kind::uncached, memory_kind::device, system},
      {kind::contiguous, memory_kind::device, system},
      {kind::peer, memory_kind::peer, device},
      {kind::pinned, memory_kind::pinned, system},
      {kind::pinned_portable, memory_kind::pinned, device},
      {kind::pinned_non_coherent, memory_kind::pinned, device},
      {kind::managed, memory_kind::managed, device},
      {kind::ipc_from_peer, memory_kind::device, device},
      {kind::of_other_runtime, memory_kind::device, device},
  };
  for (const auto& row : table) {
    const memory_report report = inspect(row.memory);
    INFO(row.memory, ": ", report.reason);
    CHECK(report.kind == row.reported);
    CHECK(report.widest_scope == row.widest);
    CHECK(report.device_memory == (row.memory == kind::ordinary));
  }
}

TEST_CASE("managed and pageable memory follow HMM, and advice") {
  const changed_settings settings;
  const int pageable = 0;
  CHECK_FALSE(inspect_memory(&pageable).widest_scope);
  settings->hmm = true;
  CHECK(inspect_memory(&pageable).widest_scope == thread_scope::system);
  CHECK(inspect(kind::managed).widest_scope == thread_scope::system);
  CHECK(inspect(kind::advised_coarse).widest_scope == thread_scope::device);
}

TEST_CASE("without atomics on the link, only the GPU's own memory has any") {
  const changed_settings settings;
  settings->link_atomics = false;
  CHECK(inspect(kind::fine_grained).widest_scope == thread_scope::device);
  for (const kind memory : {kind::pinned, kind::managed, kind::peer, kind::ipc_from_peer})
    CHECK_FALSE(inspect(memory).widest_scope);
}

TEST_CASE("memory of unknown origin is not called ordinary") {
  const changed_settings settings;
  settings->answers_origins = false;
  const memory_report report = inspect(kind::ordinary);
  CHECK(report.widest_scope == thread_scope::device);
  CHECK_FALSE(report.device_memory);
  CHECK(GPU(GetLastError)() == GPU(Success));
}
