"""What an object offers the linker: symbols.py GPU_COMPILER FLAGS...

Every name carries the release, and no function that the linker may swap for another file's reaches
the GPU runtime, a kernel, or any other function that is this file's own.
"""

import re
import sys

from tests.adoption.common import VERSION
from tests.support.tools import INCLUDE, SCRATCH, finish, need, run, source

TEXT = """#include <atomspan/exact_sums.hpp>
#include <atomspan/half.hpp>
#include <atomspan/scatter.hpp>
using namespace atomspan;
void use(on_gpu where, device_span<half, 2> rows, device_span<int> out, device_span<int> keys) {
  scatter_add(where, rows, keys, rows);
  scatter_add(where, out, keys, 1);
}
void use(on_gpu where, device_span<float> out) {
  exact_sums<float>(where, 4).round_into(out);
}
"""
made = SCRATCH / "use.o"
flags = [*sys.argv[2:], "-std=c++20", "-O0", f"-I{INCLUDE}"]
run(need(sys.argv[1]), *flags, "-c", source("use.cpp", TEXT), "-o", made)

release = "v{}_{}".format(*VERSION.split("."))
offered = run(need("nm"), "--defined-only", "--extern-only", "--demangle", made).splitlines()
ours = [line for line in offered if "atomspan" in line]
problems = [f"no release: {line}" for line in ours if re.search(f"atomspan::(?!{release})", line)]
problems += [
    f"a shared kernel: {line}"
    for line in ours
    if re.search("scatter_elements|gather_lists|sum_in_table|pass_over_sums", line)
]

# Unoptimised, each function that may be swapped has a section of its own, and no other has.
relocations = run(need("readelf"), "--relocs", "--wide", made)
sections = re.findall(r"'\.rela\.text\.(_Z\w*?8atomspan\w+)'(.*?)\n\n", relocations, re.S)
assert len(sections) > 20
for name, uses in sections:
    # nvcc names an unnamed namespace after its file.
    if "_GLOBAL__N_" in name:
        continue
    if own := re.search(r" (_*(cuda|hip)[A-Z]\w*|\.text) [+-]", uses):
        problems.append(f"{name} reaches {own[1]}")
finish(len(ours), problems)
