// The CUDA or HIP runtime under one spelling, for the tests, examples and benchmarks.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU_BUILD 1
#define GPU(name) hip##name
#define GPU_VENDOR "hip"
#elif defined(__CUDACC__)
#define GPU_BUILD 1
#define GPU(name) cuda##name
#define GPU_VENDOR "cuda"
#else
#define GPU_BUILD 0
#endif

// Whether the GPU is tests/executor, where host code too takes the AMD back end.
#if !defined(ON_EXECUTOR)
#define ON_EXECUTOR 0
#endif

namespace support {
inline constexpr int skipped = 77;  // as an exit status
}

#if GPU_BUILD
/// GPU_CALL(Malloc, &pointer, size) calls cudaMalloc or hipMalloc, and throws if that fails.
#define GPU_CALL(name, ...) ::support::check(GPU(name)(__VA_ARGS__), #name)

namespace support {

inline void check(GPU(Error_t) status, const char* call) {
  if (status != GPU(Success)) {
    throw std::runtime_error(std::string(call) + ": " + GPU(GetErrorString)(status));
  }
}

inline bool gpu_present() {
  int count = 0;
  return GPU(GetDeviceCount)(&count) == GPU(Success) && count > 0;
}

/// The exit status of a program that needs a GPU and has none: a skip, or a failure if
/// ATOMSPAN_REQUIRE_GPU names this vendor.
inline int report_no_gpu() {
  int count = 0;
  const char* const vendors = std::getenv("ATOMSPAN_REQUIRE_GPU");
  const bool required = vendors != nullptr && std::strstr(vendors, GPU_VENDOR) != nullptr;
  std::printf("%s: %s\n", required ? "failed, since a GPU should be usable" : "skipped, no GPU",
              GPU(GetErrorString)(GPU(GetDeviceCount)(&count)));
  return required ? EXIT_FAILURE : skipped;
}

inline auto gpu_properties() {
#if defined(__HIP__)
  hipDeviceProp_t properties{};
#else
  cudaDeviceProp properties{};
#endif
  GPU_CALL(GetDeviceProperties, &properties, 0);
  return properties;
}

/// Waits for the kernels launched so far, and throws if one failed.
inline void finish_kernels() {
  GPU_CALL(GetLastError);
  GPU_CALL(DeviceSynchronize);
}

}  // namespace support
#endif
