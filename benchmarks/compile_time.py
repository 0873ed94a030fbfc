"""What including a header adds to nvcc's time on a trivial file: compile_time.py NVCC"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"


def seconds(nvcc: str, line: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "trivial.cu")
        source.write_text(line + "\n__global__ void kernel(int* cell) { *cell = 1; }\n")
        command = [nvcc, "-std=c++20", "-arch=sm_90", f"-I{INCLUDE}", "-c", str(source)]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True)
        return time.perf_counter() - start


def main() -> None:
    print("| Header | Seconds, median of 3 |\n|---|---|")
    for header in ("", "<atomspan/atomspan.hpp>", "<cuda/atomic>"):
        times = [seconds(sys.argv[1], header and f"#include {header}") for _ in range(3)]
        print(f"| {f'`{header}`' if header else 'none'} | {statistics.median(times):.2f} |")


if __name__ == "__main__":
    main()
