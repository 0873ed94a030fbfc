"""The headers compile under a run-time compiler: runtime_compilers.py nvrtc NVCC | hiprtc"""

import ctypes
import os
import sys
from pathlib import Path

from tests.support.tools import INCLUDE, cuda_toolkit, need, skip

SOURCE = b"""
#include <atomspan/atomspan.hpp>
#include <atomspan/exact_sums.hpp>
using namespace atomspan;
extern "C" __global__ void count(const signed char* bytes, long size, float* bins, char* seen) {
  const auto row = device_span(bins, 512).reshape(2, -1).slice(-1, range{none, none, -1});
  const auto flags = atomic_view(device_span<char, 1, bounds::periodic>(seen, 7));
  for (const signed char byte : device_span(bytes, size)) {
    relaxed_view<thread_scope::device>(row)[byte] += 1;
    flags[byte].fetch_add(1, order::acq_rel);
    make_ref(*bins).fetch_max(byte);
    const auto padded = device_span<float, 2, bounds::drop>(bins, 2, 256).last(1).row(byte);
    const device_atomic_ref<float> cell = atomic_view(padded)[byte];
    static_assert(span_like<decltype(padded), float, 1> && atomic_ref_like<decltype(cell)>);
    const int at[] = {byte};
    if (padded.contains(at)) ++cell;
    atomic_view(row)[at].store_add(1, order::relaxed);
  }
}
extern "C" __global__ void sum(long long* words, double* terms) {
  __shared__ long long storage[512];
  const exact_span<double, 2> sums(words, 4, 4);
  const block_accumulator gathered(storage, sums, op::add);
  gathered(threadIdx.x, 0) += terms[threadIdx.x];
  gathered.flush();
  exact_span<float, 1, fixed_range{-40, 20}, bounds::drop>(words, 4)[threadIdx.x] -= 1;
  sums(0, 0).settle();
  *terms = sums.transpose()(1, 0).value();
}
"""

prefix = sys.argv[1]
options = ["-std=c++20", f"-I{INCLUDE}"]
if prefix == "nvrtc":
    toolkit = cuda_toolkit(need(sys.argv[2]))
    paths = sorted(toolkit.glob("lib*/libnvrtc.so*"))
    options += [
        "-arch=sm_90",
        *(f"-I{path.parents[2]}" for path in toolkit.glob("**/cuda/std/type_traits")),
    ]
else:
    # $HIPRTC comes first, since the hipRTC of HIP 5 cannot compile without a GPU.
    paths = [Path(path) for path in (os.getenv("HIPRTC"), "/opt/rocm/lib/libhiprtc.so") if path]
    options += ["--offload-arch=gfx942"]
found = next(filter(Path.exists, paths), None) or skip(f"no lib{prefix}")
library = ctypes.CDLL(str(found))


def call(name, *arguments):
    return getattr(library, prefix + name)(*arguments)


program = ctypes.c_void_p()
assert call("CreateProgram", ctypes.byref(program), SOURCE, b"count.cu", 0, None, None) == 0
words = (ctypes.c_char_p * len(options))(*(option.encode() for option in options))
status = call("CompileProgram", program, len(options), words)
size = ctypes.c_size_t()
call("GetProgramLogSize", program, ctypes.byref(size))
log = ctypes.create_string_buffer(size.value + 1)
call("GetProgramLog", program, log)
print(log.value.decode()[:5000])
assert status == 0
assert b"warning" not in log.value
assert (
    call("GetCUBINSize" if prefix == "nvrtc" else "GetCodeSize", program, ctypes.byref(size)) == 0
)
assert size.value > 1000
