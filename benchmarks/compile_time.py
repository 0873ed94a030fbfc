"""What a header or a call adds to nvcc's time on a trivial file: compile_time.py NVCC"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"


def scatter(kind: str, rank: int, call: str) -> str:
    return f"""#include <atomspan/scatter.hpp>
{"#include <atomspan/half.hpp>" if kind == "bfloat16" else ""}
using namespace atomspan;
void use(device_span<{kind}, {rank}> out, device_span<index_t, {rank}> positions,
         device_span<int> indices, device_span<{kind}, {rank}> values) {{ {call}; }}"""


ADD = "scatter_add(on_gpu{}, out, indices, values)"
REDUCE = "scatter_reduce(on_gpu{}, out, indices, values, op::%s)"
ARG_MAX = "scatter_arg_max(on_gpu{}, out, positions, indices, values)"
ADDITIONS = {
    "nothing": "",
    "`<atomspan/atomspan.hpp>`": "#include <atomspan/atomspan.hpp>",
    "`<cuda/atomic>`": "#include <cuda/atomic>",
    "one `scatter_add` of floats": scatter("float", 1, ADD),
    "the same of rank 3": scatter("float", 3, ADD),
    "a sum of rows of bf16": scatter("bfloat16", 2, ADD),
    "a mean of rows": scatter("float", 2, REDUCE % "mean"),
    "a maximum of rows": scatter("float", 2, REDUCE % "maximum"),
    "the same with positions": scatter("float", 2, ARG_MAX),
    "an assignment of rows": scatter("float", 2, REDUCE % "assign"),
}


def seconds(nvcc: str, line: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "trivial.cu")
        source.write_text(line + "\n__global__ void kernel(int* cell) { *cell = 1; }\n")
        command = [nvcc, "-std=c++20", "-arch=sm_90", f"-I{INCLUDE}", "-c", str(source)]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True)
        return time.perf_counter() - start


def main() -> None:
    version = subprocess.check_output([sys.argv[1], "--version"], text=True)
    print(f"nvcc {version.split('release ')[1].split(',')[0]}.\n")
    print("| Beside the kernel | Seconds, median of 3 |\n|---|---|")
    for name, text in ADDITIONS.items():
        times = [seconds(sys.argv[1], text) for _ in range(3)]
        print(f"| {name} | {statistics.median(times):.2f} |")


if __name__ == "__main__":
    main()
