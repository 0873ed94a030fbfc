// Tells report/ of each comparison with a peer, so that the manual can list every loss.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace bench {

/// Times are in milliseconds, and 0 for a contender that did not run. scatter/cases.py is the same.
inline void record_case(const std::string& name, double ours, const char* peer, double theirs) {
  if (std::getenv("ATOMSPAN_RECORD_CASES") != nullptr && ours != 0 && theirs != 0)
    std::fprintf(stderr, "case\t%s\t%g\t%s\t%g\n", name.c_str(), ours, peer, theirs);
}

}  // namespace bench
