"""Sums exactly in a CuPy RawKernel, over words that CuPy owns, and compares with math.fsum."""

import math
import sys
from pathlib import Path

try:
    import cupy as cp
    import numpy as np
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)

SOURCE = """
#include <atomspan/exact_span.hpp>
using namespace atomspan;
using sums = exact_span<double>;

extern "C" __global__ void count_words(long long* words, long cells) {
  *words = sums::words_for(cells);
}
extern "C" __global__ void add(long long* words, long cells, const int* keys, const double* terms) {
  const unsigned k = blockIdx.x * blockDim.x + threadIdx.x;
  sums(words, cells)[keys[k]] += terms[k];
}
extern "C" __global__ void round_into(long long* words, long cells, double* out) {
  out[threadIdx.x] = sums(words, cells)[threadIdx.x].value();
}
"""
INCLUDE = Path(__file__).resolve().parents[1] / "include"


def main() -> int:
    kernel = cp.RawModule(code=SOURCE, options=("--std=c++20", f"-I{INCLUDE}")).get_function
    cells, blocks = 100, 400
    random = np.random.default_rng(1)
    keys = random.integers(0, cells, 256 * blocks, np.int32)
    terms = np.ldexp(random.normal(size=keys.size), random.integers(-60, 60, keys.size))

    count = cp.zeros(1, np.int64)
    kernel("count_words")((1,), (1,), (count, cells))
    words = cp.zeros(count.item(), np.int64)
    kernel("add")((blocks,), (256,), (words, cells, cp.asarray(keys), cp.asarray(terms)))
    out = cp.empty(cells)
    kernel("round_into")((1,), (cells,), (words, cells, out))

    same = out.tolist() == [math.fsum(terms[keys == cell]) for cell in range(cells)]
    print("every sum equals math.fsum" if same else "a sum differs from math.fsum")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
