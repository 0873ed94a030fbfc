// The frame of an example that checks its own result.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "support/gpu.hpp"

namespace support {

/// The exit status for `example`, which returns whether its result was right.
template <class Example>
int run_example(const Example& example) {
  try {
#if GPU_BUILD
    if (!gpu_present()) return report_no_gpu();
    std::printf("On the GPU: %s\n", gpu_properties().name);
#else
    std::puts("On CPU threads");
#endif
    return example() ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace support
