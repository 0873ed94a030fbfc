"""The library is host code under the HIP-CPU runtime: hip_cpu.py COMPILER LIBRARY

No package has that runtime, so this supplies what of its headers the library meets.
"""

import sys

from tests.support.tools import INCLUDE, SCRATCH, WARNINGS, attempt, need, run, source

(SCRATCH / "hip").mkdir()
source("hip/hip_runtime.h", "#define __HIP__\n#define __HIPCC__\n#define __HIP_CPU_RT__\n")
source(
    "hip/hip_fp16.h",
    "#pragma once\nnamespace half_float { struct half { unsigned short bits; }; }\n"
    "using __half = half_float::half;\n",
)
ENTRY_POINTS = "".join(
    f"#include <atomspan/{path.name}>\n" for path in sorted((INCLUDE / "atomspan").glob("*.hpp"))
)
PROGRAM = f"""#include <hip/hip_runtime.h>
{ENTRY_POINTS}
using namespace atomspan;
int main() {{
  int bins[3] = {{}};
  const int keys[2] = {{0, -1}};
  __half sum{{}};
  fault_log log;
  log.watch(relaxed_view(device_span(bins)))[3] += 1;
  make_ref(bins[1]).fetch_max(7);
  make_ref(sum) += __half{{0x3c00}};
  scatter_add(on_host, device_span(bins), device_span(keys), 2);
  std::printf("%d %d %d %x %d", bins[0], bins[1], bins[2], sum.bits, int(log.count()));
  log.clear();
#ifdef ACCUMULATE
  block_accumulator(bins, device_span(bins), op::add);
#endif
}}
"""

compiler = [need(sys.argv[1]), "-std=c++20", *WARNINGS, f"-I{INCLUDE}", "-isystem", SCRATCH]
path = source("main.cpp", PROGRAM)
run(*compiler, path, sys.argv[2], "-ldl", "-pthread", "-o", SCRATCH / "program")
assert run(SCRATCH / "program") == "2 7 2 3c00 1"
assert "under HIP-CPU" in attempt(*compiler, "-DACCUMULATE", "-fsyntax-only", path).stdout
