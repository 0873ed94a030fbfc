"""A kernel cannot use 16-byte atomics on this target, though host code beside it can.

sixteen_bytes.py COMPILER FLAGS...
"""

import re
import sys

from tests.support.tools import INCLUDE, SCRATCH, attempt, need, run, source

INCLUDE_LINE = "#include <atomspan/half.hpp>\n"  # brings the runtime that a kernel needs
HOST = "void on_host(__int128_t& wide) { atomspan::make_ref(wide) += 1; }\n"
KERNEL = "__attribute__((global)) void kernel(%s* cell) { atomspan::make_ref(*cell) += 1; }\n"

command = [
    need(sys.argv[1]),
    *sys.argv[2:],
    "-std=c++20",
    f"-I{INCLUDE}",
    "-c",
    "-o",
    SCRATCH / "o",
]
run(*command, source("right.cpp", INCLUDE_LINE + HOST + KERNEL % "long"))
wrong = attempt(*command, source("wrong.cpp", INCLUDE_LINE + KERNEL % "__int128_t"))
print(wrong.stdout)
assert wrong.returncode != 0
assert re.search("16.byte.atomics.need.sm_90", wrong.stdout)
