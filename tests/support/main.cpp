// The entry point of every doctest program. The host compiler builds it: HIP's clang 15 crashes on
// doctest's implementation.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "support/gpu.hpp"
#include "tests/support/machine.hpp"

int main(int argc, char** argv) {
  if (!testing::machine_present()) return support::report_no_gpu();
  doctest::Context context(argc, argv);
  if (!testing::machine_has_16_bytes()) context.addFilter("test-suite-exclude", "16 bytes");
  return context.run();
}
