// What the machine that a test program was built for can run.
#pragma once

#include <cstdlib>
#include <optional>

namespace testing {

/// The program's exit status, if the machine is not there.
std::optional<int> report_absent_machine();

/// If not, the suite "16 bytes" is skipped.
bool machine_has_16_bytes();

inline bool is_under_memcheck() { return std::getenv("ATOMSPAN_UNDER_MEMCHECK") != nullptr; }

}  // namespace testing
