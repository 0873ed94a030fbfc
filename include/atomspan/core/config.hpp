// The one place that chooses a back end, and the macros that differ between compilers.
//
// `detail::target` is what this compiler pass generates code for; `detail::platform` is whose
// compiler and runtime are in use. They differ in the host pass of a GPU compiler. A layer keeps a
// back end's part in a folder of that name, reached as ATOMSPAN_TARGET_ARCH(native.hpp).
// Include the platform's header beside it: hipcc writes its dependency file from the host pass
// alone. runtime/duties.hpp lists what a back end must supply.
#pragma once

#include <atomspan/version.hpp>

namespace ATOMSPAN_NAMESPACE::detail {
// Any type that users hold, or that is a base or a template argument of one, is declared in
// `exposed`, which has no functions. So their own calls cannot find ours by their arguments.
namespace exposed {}
using namespace exposed;

namespace host_backend {
inline constexpr bool is_gpu = false;
}
// CUDA's or HIP's: a file has one of them, and what they share is written once.
namespace gpu_backend {
inline constexpr bool is_gpu = true;
}

// The HIP-CPU runtime defines __HIP__ too, but its kernels are host code.
#if defined(__HIP__) && !defined(__HIP_CPU_RT__)
#define ATOMSPAN_HIP 1
#else
#define ATOMSPAN_HIP 0
#endif

// Whether clang compiles the kernels. nvcc defines __clang__ too, if that is its host compiler.
#if defined(__clang__) && (ATOMSPAN_HIP || defined(__CUDA__))
#define ATOMSPAN_CLANG_KERNELS 1
#else
#define ATOMSPAN_CLANG_KERNELS 0
#endif

// clang-format off
#if ATOMSPAN_HIP
#define ATOMSPAN_PLATFORM hip
#elif defined(__CUDACC__)
#define ATOMSPAN_PLATFORM cuda
#else
#define ATOMSPAN_PLATFORM host
#endif

#if ATOMSPAN_HIP || defined(__CUDACC__)
namespace platform = gpu_backend;
#define ATOMSPAN_HAS_GPU 1
#else
namespace platform = host_backend;
#define ATOMSPAN_HAS_GPU 0
#endif

#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
namespace target = platform;
#define ATOMSPAN_TARGET ATOMSPAN_PLATFORM
#else
namespace target = host_backend;
#define ATOMSPAN_TARGET host
#endif

#define ATOMSPAN_TARGET_CORE(file) <atomspan/core/ATOMSPAN_TARGET/file>
#define ATOMSPAN_TARGET_ARCH(file) <atomspan/arch/ATOMSPAN_TARGET/file>
#define ATOMSPAN_PLATFORM_CORE(file) <atomspan/core/ATOMSPAN_PLATFORM/file>
#define ATOMSPAN_PLATFORM_ARCH(file) <atomspan/arch/ATOMSPAN_PLATFORM/file>
#define ATOMSPAN_PLATFORM_RUNTIME(file) <atomspan/runtime/ATOMSPAN_PLATFORM/file>
#define ATOMSPAN_PLATFORM_INTEROP(file) <atomspan/interop/ATOMSPAN_PLATFORM/file>
// clang-format on
}  // namespace ATOMSPAN_NAMESPACE::detail

// NVRTC and hipRTC compile device code alone, with no standard library.
#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ATOMSPAN_HAS_HOST 0
#else
#define ATOMSPAN_HAS_HOST 1
#endif

// Inlining is forced on a GPU: orders and address spaces must fold to leave one instruction.
#if ATOMSPAN_HIP
#define ATOMSPAN_HOST_DEVICE __attribute__((host, device))
#define ATOMSPAN_FUNCTION __attribute__((host, device, always_inline)) inline
#define ATOMSPAN_DEVICE __attribute__((device, always_inline)) inline
#elif defined(__CUDACC__)
#define ATOMSPAN_HOST_DEVICE __host__ __device__
#define ATOMSPAN_FUNCTION __host__ __device__ __forceinline__
#define ATOMSPAN_DEVICE __device__ __forceinline__
#else
#define ATOMSPAN_HOST_DEVICE
#define ATOMSPAN_FUNCTION inline
#define ATOMSPAN_DEVICE inline
#endif

// Follows a lambda's parameters. clang would leave one on a cold path as a call, and all that it
// captures would then live on the stack. Under -G with -rdc, it would escape the launch bounds.
#if ATOMSPAN_CLANG_KERNELS || (defined(__CUDACC_DEBUG__) && defined(__CUDACC_RDC__))
#define ATOMSPAN_INLINED __attribute__((always_inline))
#else
#define ATOMSPAN_INLINED
#endif

// Whether this is nvcc's -G, where work that an optimiser would remove or postpone is really done.
#if defined(__CUDACC_DEBUG__)
#define ATOMSPAN_UNOPTIMISED true
#else
#define ATOMSPAN_UNOPTIMISED false
#endif

// Inlined there, a large function would hold its registers for the whole kernel. If other files
// could call it, it might take more than a caller's launch bounds allow, and then not link.
#if defined(__CUDACC_DEBUG__)
#define ATOMSPAN_LARGE_FUNCTION static __host__ __device__ __noinline__
#elif ATOMSPAN_HIP && defined(__AMDGCN__) && !defined(__OPTIMIZE__)
// Unoptimised, every copy has its own stack, and scatter's kernels would need more than there is.
#define ATOMSPAN_LARGE_FUNCTION __attribute__((host, device, noinline)) inline
#else
#define ATOMSPAN_LARGE_FUNCTION ATOMSPAN_FUNCTION
#endif

// A rare path, of which a CUDA kernel gets one copy and not one for each use.
#if defined(__CUDA_ARCH__) && !ATOMSPAN_HIP
#define ATOMSPAN_RARE_FUNCTION __host__ __device__ __noinline__
#else
#define ATOMSPAN_RARE_FUNCTION ATOMSPAN_FUNCTION
#endif

// The same in the library's own kernels. With separate compilation, a function knows nothing of its
// caller's launch bounds, and may take more registers than they allow.
#if defined(__CUDA_ARCH__) && !ATOMSPAN_HIP && !defined(__CUDACC_RDC__) && !defined(__CLANG_RDC__)
#define ATOMSPAN_RARE_DEVICE __device__ __noinline__
#else
#define ATOMSPAN_RARE_DEVICE ATOMSPAN_DEVICE
#endif

// A tag object that device code may bind a reference to.
#if defined(__CUDA_ARCH__)
#define ATOMSPAN_CONSTANT [[maybe_unused]] __device__ constexpr
#else
#define ATOMSPAN_CONSTANT inline constexpr
#endif

// Precedes a template that calls a function of the user's, which may exist on one side only.
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#define ATOMSPAN_CALLS_USER_CODE _Pragma("nv_exec_check_disable")
#else
#define ATOMSPAN_CALLS_USER_CODE
#endif

// The first is for a loop over a small array, which would leave the registers if it were indexed at
// run time. The second is for a rare path, which every caller would get many copies of.
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define ATOMSPAN_UNROLL _Pragma("unroll")
#define ATOMSPAN_NO_UNROLL _Pragma("unroll 1")
#else
#define ATOMSPAN_UNROLL
#define ATOMSPAN_NO_UNROLL
#endif

// Hides an integer's origin from the optimiser. nvcc's makes no assumption that would need it.
#if defined(__HIP_DEVICE_COMPILE__)
#define ATOMSPAN_HIDE(bits) asm("" : "+v"(bits))
#elif defined(__CUDA_ARCH__)
#define ATOMSPAN_HIDE(bits)
#else
#define ATOMSPAN_HIDE(bits) asm("" : "+r"(bits))
#endif

// Keeps all that is computed from an integer of 4 or 8 bytes after this point.
#if defined(__CUDA_ARCH__) && !ATOMSPAN_HIP
#define ATOMSPAN_PIN(bits)                                        \
  if constexpr (sizeof(bits) == 4) asm volatile("" : "+r"(bits)); \
  if constexpr (sizeof(bits) == 8) asm volatile("" : "+l"(bits))
#else
#define ATOMSPAN_PIN(bits)
#endif

// Before clang 22, a deduction guide without this is of no use in its kernels.
#if ATOMSPAN_CLANG_KERNELS && __clang_major__ < 22
#define ATOMSPAN_GUIDE ATOMSPAN_HOST_DEVICE
#else
#define ATOMSPAN_GUIDE
#endif

#if defined(__CUDACC_RTC__)
#define ATOMSPAN_MEMCPY memcpy
#else
#define ATOMSPAN_MEMCPY __builtin_memcpy
#endif
