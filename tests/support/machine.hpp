// What the machine that a test program was built for can run.
#pragma once

namespace testing {

bool machine_present();

/// If not, the suite "16 bytes" is skipped.
bool machine_has_16_bytes();

}  // namespace testing
