"""Every file and library scatters with its own kernels, runtime and default stream.

mixed_objects.py NVCC LIBRARY
"""

import sys

from tests.support.tools import INCLUDE, SCRATCH, need, need_gpu, run, source

nvcc, archive = need(sys.argv[1]), sys.argv[2]
PART = source(
    "part.cu",
    """#include <atomspan/scatter.hpp>
using namespace atomspan;
void NAME(void* out, const int* keys, fault_log& log) {
  scatter_add(on_gpu{0, log}, device_span(static_cast<TYPE*>(out), 4), device_span(keys, 100), 1);
}
""",
)
MAIN = """#include <atomspan/fault_log.hpp>
using scatter = void(void*, const int*, atomspan::fault_log&);
scatter own, per_thread, same_in_library, other_in_library;
int main() {
  atomspan::fault_log log;
  int* memory = nullptr;
  cudaMallocManaged(&memory, 104 * sizeof(int));
  cudaMemset(memory, 0, 104 * sizeof(int));
  for (scatter* each : {own, same_in_library, other_in_library}) each(memory, memory + 4, log);

  // Only a launch on the thread's own stream ends up in this graph.
  cudaGraph_t graph{};
  size_t nodes = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  per_thread(memory, memory + 4, log);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphGetNodes(graph, nullptr, &nodes);
  log.check();
  printf("sum %d, nodes %zu", memory[0], nodes);
}
"""
COMMON = ["-std=c++20", f"-I{INCLUDE}", "-Xcompiler=-fPIC"]


def part(name, *flags, kind="int"):
    made = SCRATCH / f"{name}.o"
    run(nvcc, *COMMON, *flags, f"-DNAME={name}", f"-DTYPE={kind}", "-c", PART, "-o", made)
    return made


gpu = need_gpu()
# This one has no code that the GPU could run.
other = 80 if gpu == 75 else 75
foreign = part("foreign", f"-gencode=arch=compute_{other},code=sm_{other}")
objects = [foreign, part("own"), part("per_thread", "--default-stream=per-thread")]
inside = [part("same_in_library"), part("other_in_library", kind="unsigned")]
library, main = SCRATCH / "libparts.so", SCRATCH / "main.o"
run(nvcc, "-shared", *inside, archive, "-o", library)
run(nvcc, *COMMON, "-c", source("main.cu", MAIN), "-o", main)
for order in (objects, objects[::-1]):
    run(nvcc, "--no-device-link", main, *order, library, archive, "-o", SCRATCH / "program")
    assert run(SCRATCH / "program") == "sum 300, nodes 1"
