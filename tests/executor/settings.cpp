#include "tests/executor/settings.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace executor {
namespace {

unsigned from_environment(const char* name, unsigned otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

}  // namespace

machine_settings& settings() {
  static machine_settings only{from_environment("ATOMSPAN_LANES", 64),
                               from_environment("ATOMSPAN_SEED", 1),
                               from_environment("ATOMSPAN_FLUSH", 0) != 0};
  return only;
}

void fail(const char* rule) {
  std::fflush(stdout);
  std::fprintf(stderr, "executor: %s\n", rule);
  std::abort();
}

}  // namespace executor
