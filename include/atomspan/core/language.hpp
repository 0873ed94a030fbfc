// Each entry point is empty unless this finds C++20, so that its error is the only one.
#pragma once

#if __cplusplus >= 202002L
#define ATOMSPAN_HAS_CXX20 1
#else
#define ATOMSPAN_HAS_CXX20 0
#error "atomspan needs C++20: compile with -std=c++20, or set cpp_std=c++20 in Meson"
#endif
