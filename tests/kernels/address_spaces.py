"""Generated kernels compile, and their PTX uses no address in the wrong space. It needs no GPU.

address_spaces.py NVCC FLAGS...   The flags are also the seed.
"""

import sys

from tests.kernels.generate import sources
from tests.kernels.ptx_scan import scan
from tests.support.tools import INCLUDE, ROOT, SCRATCH, finish, need, run, source

CASES = 100
# The shape of nvcc's mistake: both branches add their offset to the local address.
BROKEN = """
.func tally()
{
  cvta.to.local.u64 %rd4, %rd1;
$LOOP:
  @%p1 bra $GLOBAL;
  add.s64 %rd5, %rd4, %rd2;
  st.local.u32 [%rd5], %r1;
  bra.uni $LOOP;
$GLOBAL:
  add.s64 %rd5, %rd4, %rd2;
  red.relaxed.gpu.global.add.u32 [%rd5], %r1;
  ret;
}
"""
assert scan(BROKEN) == {"tally": ["a local address in red.relaxed.gpu.global.add.u32"]}
assert scan(BROKEN.replace("$GLOBAL:", "$GLOBAL:\n  cvta.to.global.u64 %rd4, %rd1;")) == {
    "tally": []
}

nvcc, flags = need(sys.argv[1]), sys.argv[2:]
(text,) = sources(" ".join(flags), CASES, separate=False, files=1)
text += '#include "tests/kernels/known.cpp"\n'
ptx = SCRATCH / "kernels.ptx"
run(
    nvcc,
    "-std=c++20",
    f"-I{INCLUDE}",
    f"-I{ROOT}",
    *flags,
    "-ptx",
    source("kernels.cu", text),
    "-o",
    ptx,
)
functions = scan(ptx.read_text())
assert len(functions) >= CASES
finish(len(functions), [f"{name}: {wrong}" for name, wrong in functions.items() if wrong])
