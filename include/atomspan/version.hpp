// The release, for #if and for the linker. meson.build and CMakeLists.txt read it from here.
#pragma once

#define ATOMSPAN_VERSION_MAJOR 0
#define ATOMSPAN_VERSION_MINOR 4
#define ATOMSPAN_VERSION_PATCH 0
#define ATOMSPAN_VERSION \
  (ATOMSPAN_VERSION_MAJOR * 10000 + ATOMSPAN_VERSION_MINOR * 100 + ATOMSPAN_VERSION_PATCH)

// `prefix` and then the release, as in v0_4. The second step lets the numbers expand.
#define ATOMSPAN_JOIN(prefix, major, minor) prefix##major##_##minor
#define ATOMSPAN_EXPAND_AND_JOIN(...) ATOMSPAN_JOIN(__VA_ARGS__)
#define ATOMSPAN_VERSIONED(prefix) \
  ATOMSPAN_EXPAND_AND_JOIN(prefix, ATOMSPAN_VERSION_MAJOR, ATOMSPAN_VERSION_MINOR)

// Every symbol carries the release, so that libraries built with two of them can share a program.
#define ATOMSPAN_NAMESPACE atomspan::inline ATOMSPAN_VERSIONED(v)
