"""Faults planted in the library fail on the executor.

mutants.py COMPILER FLAGS... -- LIBRARIES...
"""

import os
import shutil
import sys

from tests.support.tools import INCLUDE, ROOT, SCRATCH, attempt, run, source

SCATTER = source(
    "scatter.cpp",
    """#include "tests/scatter/reference.hpp"
TEST_CASE("") { testing::check_elements<int, int>(atomspan::op::add, testing::operation::add); }
""",
)
# File, right text, wrong text, and whether it passes with 32 lanes.
MUTANTS = [
    ("arch/hip/lanes.hpp", "lane_mask = unsigned long long", "lane_mask = unsigned", True),
    ("reduce/crew.hpp", "{ target::block_barrier(); }", "{}", False),
]

split = sys.argv.index("--")
compiler, flags, libraries = sys.argv[1], sys.argv[2:split], sys.argv[split + 1 :]
for number, (name, right, wrong, passes_narrow) in enumerate(MUTANTS):
    copy = shutil.copytree(INCLUDE, SCRATCH / str(number))
    header = copy / "atomspan" / name
    assert right in header.read_text(), name
    header.write_text(header.read_text().replace(right, wrong))
    program = SCRATCH / "program"
    paths = [f"-I{path}" for path in (ROOT / "tests/executor/include", copy, ROOT)]
    run(compiler, "-std=c++20", *flags, *paths, SCATTER, *libraries, "-o", program)
    for lanes, passes in (("32", passes_narrow), ("64", False)):
        done = attempt(program, env={**os.environ, "ATOMSPAN_LANES": lanes})
        assert (done.returncode == 0) == passes, f"{name}, {lanes} lanes:\n{done.stdout}"
