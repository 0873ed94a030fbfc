"""Runs atomspan from a CuPy RawKernel, compiled at run time, and compares with np.add.at."""

import sys
from pathlib import Path

try:
    import cupy as cp
    import numpy as np
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)

SOURCE = """
#include <atomspan/atomspan.hpp>
using namespace atomspan;

extern "C" __global__ void add_at(float* out, long rows, long columns, const int* at, long count) {
  const auto grid = relaxed_view<thread_scope::device>(device_span(out, rows, columns));
  const device_span pairs(at, count, 2);
  const index_t k = blockIdx.x * index_t{blockDim.x} + threadIdx.x;
  if (k < count) grid(pairs(k, 0), pairs(k, 1)).store_add(0.5f);
}
"""
INCLUDE = Path(__file__).resolve().parents[1] / "include"


def main() -> int:
    add_at = cp.RawKernel(SOURCE, "add_at", options=("--std=c++20", f"-I{INCLUDE}"))
    rows, columns, count = 5, 7, 100_000
    at = np.random.default_rng(1).integers((-rows, -columns), (rows, columns), (count, 2), np.int32)

    out = cp.zeros((rows, columns), np.float32)
    add_at((count // 256 + 1,), (256,), (out, rows, columns, cp.asarray(at), count))

    expected = np.zeros((rows, columns), np.float32)
    np.add.at(expected, (at[:, 0], at[:, 1]), 0.5)
    same = np.array_equal(out.get(), expected)
    print(out, "equals np.add.at" if same else "differs from np.add.at", sep="\n")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
