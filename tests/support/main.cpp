// The entry point of every doctest program. A GPU build with no GPU reports a skip, never a pass.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

#include "support/gpu.hpp"

int main(int argc, char** argv) {
#if GPU_BUILD
  if (!support::gpu_present()) {
    constexpr int skipped = 77;
    const bool required = std::getenv("ATOMSPAN_REQUIRE_GPU") != nullptr;
    std::puts(required ? "failed: no GPU, and one is required" : "skipped: no GPU");
    return required ? EXIT_FAILURE : skipped;
  }
#endif
  return doctest::Context(argc, argv).run();
}
