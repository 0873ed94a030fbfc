"""Compiles every C++ block of the README and the manual: blocks.py NVCC."""

import re
import sys

from tests.support.tools import INCLUDE, ROOT, SCRATCH, need, run, source

nvcc = need(sys.argv[1])
includes, bodies = ["#include <atomspan/atomspan.hpp>"], []
for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
    text = page.read_text()
    for block in re.finditer(r"^```cpp\n(.*?)^```", text, re.M | re.S):
        line = text.count("\n", 0, block.start(1)) + 1
        includes += re.findall(r"^#include.*", block[1], re.M)
        body = re.sub(r"^#include.*", "", block[1], flags=re.M)
        bodies.append(f'#line {line} "{page.name}"\n{body}')

assert len(bodies) >= 10
path = source("docs.cu", "\n".join([*includes, "using namespace atomspan;", *bodies]))
run(nvcc, "-std=c++20", "-arch=sm_90", f"-I{INCLUDE}", "-c", path, "-o", SCRATCH / "docs.o")
print(len(bodies), "blocks compiled")
