// Where atomics rely on moving a page to the GPU, as under NVIDIA's HMM, a file's pages have none
// with the host. This file supplies such a runtime.
#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <vector>

#include <atomspan/memory.hpp>

using namespace atomspan;

namespace {

struct hmm_runtime final : detail::gpu_runtime {
  detail::memory_facts describe(const void* /*pointer*/) const override {
    return {.reachable = true, .link_has_atomics = true, .atomics_move_pages = moves_pages};
  }

  // inspect_memory asks for nothing else.
  std::optional<int> find_device() const override { std::abort(); }
  void use_device(int /*device*/) const override { std::abort(); }
  detail::gpu_allocation allocate(std::size_t /*bytes*/) const override { std::abort(); }
  bool is_alive(const detail::gpu_allocation& /*allocation*/) const override { std::abort(); }
  void release(void* /*data*/) const override { std::abort(); }
  void copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) const override {
    std::abort();
  }
  void synchronize() const override { std::abort(); }

  bool moves_pages = true;
} runtime;

std::optional<thread_scope> scope_of_mapping(int flags, int file) {
  constexpr std::size_t size = 8192;
  void* const data = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, file, 0);
  REQUIRE(data != MAP_FAILED);
  const auto scope = inspect_memory(static_cast<char*>(data) + size - 1).widest_scope;
  munmap(data, size);
  return scope;
}

}  // namespace

extern "C" const detail::gpu_runtime* detail::ATOMSPAN_RUNTIME_SYMBOL() { return &runtime; }

TEST_CASE("only anonymous pages can move") {
  const int on_stack = 0;
  const std::vector<int> on_heap(4);
  CHECK(inspect_memory(&on_stack).widest_scope == thread_scope::system);
  CHECK(inspect_memory(on_heap.data()).widest_scope == thread_scope::system);
  CHECK(scope_of_mapping(MAP_PRIVATE | MAP_ANONYMOUS, -1) == thread_scope::system);

  const int file = memfd_create("cells", 0);
  CHECK(scope_of_mapping(MAP_SHARED, file) == thread_scope::device);
  CHECK(scope_of_mapping(MAP_PRIVATE, file) == thread_scope::device);
  CHECK(scope_of_mapping(MAP_SHARED | MAP_ANONYMOUS, -1) == thread_scope::device);

  runtime.moves_pages = false;  // the GPU shares the host's page tables
  CHECK(scope_of_mapping(MAP_SHARED, file) == thread_scope::system);
  close(file);
}
