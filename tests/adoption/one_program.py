"""Files for the host and for two GPU architectures link into one program.

one_program.py NVCC LIBRARY
"""

import sys

from tests.adoption.common import check_gpu_was_used
from tests.support.tools import INCLUDE, SCRATCH, STRICT_NVCC, WARNINGS, need, run, source

nvcc, library = need(sys.argv[1]), sys.argv[2]
SHARED = """#include <atomspan/fault_log.hpp>
using namespace atomspan;
using watched = decltype(fault_log().watch(relaxed_view(device_span<float>())));
"""
PART = """
static __global__ void kernel(watched bins) { bins[0] += 1; }
void %s(watched bins, bool on_gpu) {
  if (on_gpu) kernel<<<1, 1>>>(bins); else bins[0] += 1;
}
"""
# The log is made in a file that knows of no GPU, and must still serve the others' kernels.
MAIN = """
#include <atomspan/memory.hpp>
void sm_75(watched, bool);
void sm_90(watched, bool);
int main() {
  float cell[1] = {};
  bool gpu = true;
  try { inspect_memory(cell); }
  catch (const gpu_error& error) { std::puts(error.what()); gpu = false; }
  fault_log log;
  const watched bins = log.watch(relaxed_view(device_span(cell)));
  bins[0] += 1;
  sm_75(bins, false);
  sm_90(bins, false);
  sm_75(log.watch(relaxed_view(device_span<float>())), gpu);
  const bool right = cell[0] == 3 && log.count() == 1;
  log.clear();
  return right ? 0 : 1;
}
"""

common = ["-std=c++20", f"-I{INCLUDE}", "-c"]
for arch in ("sm_75", "sm_90"):
    path = source(f"{arch}.cu", SHARED + PART % arch)
    run(nvcc, *common, *STRICT_NVCC, f"-arch={arch}", path, "-o", SCRATCH / f"{arch}.o")
run(need("c++"), *common, *WARNINGS, source("main.cpp", SHARED + MAIN), "-o", SCRATCH / "main.o")
run(nvcc, "--no-device-link", *sorted(SCRATCH.glob("*.o")), library, "-o", SCRATCH / "program")
check_gpu_was_used(run(SCRATCH / "program"))
