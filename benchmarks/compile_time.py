"""What a header or a call adds to nvcc's time on a trivial file: compile_time.py NVCC"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"


def scatter(rank: int, call: str) -> str:
    return f"""#include <atomspan/scatter.hpp>
using namespace atomspan;
void use(device_span<float, {rank}> out, device_span<index_t, {rank}> positions,
         device_span<int> indices, device_span<float, {rank}> values) {{ {call}; }}"""


ADD = "scatter_add(on_gpu{}, out, indices, values)"
ADDITIONS = {
    "nothing": "",
    "`<atomspan/atomspan.hpp>`": "#include <atomspan/atomspan.hpp>",
    "`<cuda/atomic>`": "#include <cuda/atomic>",
    "one `scatter_add` of floats": scatter(1, ADD),
    "the same of rank 3": scatter(3, ADD),
    "a mean of rows": scatter(2, "scatter_reduce(on_gpu{}, out, indices, values, op::mean)"),
    "their arg-max": scatter(2, "scatter_arg_max(on_gpu{}, out, positions, indices, values)"),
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
