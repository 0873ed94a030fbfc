// The entry point of every doctest program. The host compiler builds it: HIP's clang 15 crashes on
// doctest's implementation.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "support/gpu.hpp"
#include "tests/support/machine.hpp"

namespace {

unsigned cases_run = 0;

struct case_counter : doctest::ConsoleReporter {
  explicit case_counter(const doctest::ContextOptions& options) : ConsoleReporter(options) {}

  void test_run_end(const doctest::TestRunStats& stats) override {
    cases_run = stats.numTestCasesPassingFilters;
    ConsoleReporter::test_run_end(stats);
  }
};

}  // namespace

REGISTER_REPORTER("counted", 0, case_counter);

int main(int argc, char** argv) {
  if (const auto status = testing::report_absent_machine()) return *status;
  doctest::Context context(argc, argv);
  context.addFilter("reporters", "counted");
  if (!testing::machine_has_16_bytes()) context.addFilter("test-suite-exclude", "16 bytes");
  const int status = context.run();
  if (status != 0 || cases_run != 0 || context.shouldExit()) return status;
  std::puts("skipped: this machine can run none of the cases chosen");
  return support::skipped;
}
