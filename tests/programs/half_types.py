"""The 16-bit types do not depend on the include path: half_types.py CXX NVCC"""

import sys

from tests.support.tools import INCLUDE, SCRATCH, attempt, cuda_toolkit, need, run, source

cxx, nvcc = need(sys.argv[1]), need(sys.argv[2])
cuda_path = [f"-I{path.parent}" for path in cuda_toolkit(nvcc).glob("**/cuda_fp16.h")]
assert cuda_path
SHARED = """#include <atomspan/half.hpp>
atomspan::half one();
float total(atomspan::half2*, atomspan::bfloat16, atomspan::bfloat162*);
"""
CALLEE = """atomspan::half one() { return 1.0F; }
float total(atomspan::half2* pair, atomspan::bfloat16 more, atomspan::bfloat162*) {
  return static_cast<float>(pair->y) + static_cast<float>(more);
}
"""
CALLER = """int main() {
  atomspan::half2 pair{one(), one()};
  atomspan::make_ref(pair.y) += one();
  return total(&pair, 3.0F, nullptr) == 5 ? 0 : 1;
}
"""
VENDORS = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
static_assert(atomspan::atomic_floating<__half> && atomspan::atomic_vector<__nv_bfloat162>);
"""


def compiled(name, text, compiler, *flags):
    made = SCRATCH / f"{name}.o"
    path = source(name, SHARED + text)
    run(compiler, "-std=c++20", f"-I{INCLUDE}", *flags, "-c", path, "-o", made)
    return made


plain = compiled("plain.cpp", CALLER, cxx)
with_path = compiled("with_path.cpp", CALLEE + VENDORS, cxx, *cuda_path)
asking = compiled("asking.cpp", CALLER, cxx, *cuda_path, "-DATOMSPAN_USE_CUDA_HALF")
kernels = compiled("kernels.cu", CALLEE, nvcc)
program = SCRATCH / "program"
for pair in ((plain, with_path), (asking, kernels)):
    run(nvcc, "--no-device-link", *pair, "-o", program)
    run(program)

# Files that disagree must not link, even where only a result has the type.
mixed = attempt(nvcc, "--no-device-link", plain, kernels, "-o", program).stdout
assert "one[abi:soft]()" in mixed and "total(" in mixed, mixed
