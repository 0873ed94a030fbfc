"""A host program's log serves a shared library's kernels, however the two are joined.

plugins.py host|cuda COMPILER LIBRARY
"""

import sys
from pathlib import Path

from tests.support.tools import INCLUDE, ROOT, SCRATCH, need, need_gpu, run, source

build, compiler, archive = sys.argv[1], need(sys.argv[2]), Path(sys.argv[3]).resolve()
cxx = compiler if build == "host" else need("c++")
if build == "cuda":
    need_gpu()
HERE = ROOT / "tests/programs"
COMMON = ["-std=c++20", f"-I{INCLUDE}", f"-I{ROOT}"]
exports = source("exports", "{ global: get_plugin; local: *; };")
LIBRARIES = {
    "default": ([], []),
    "hidden": (["-fvisibility=hidden"], []),
    "sealed": ([], ["-Xlinker", f"--version-script={exports}"]),
}

user = SCRATCH / "user.o"
run(cxx, *COMMON, "-c", HERE / "plugin_user.cpp", "-o", user)
runs = []
for name, (flags, link_flags) in LIBRARIES.items():
    flags = ["-fPIC", *flags]
    if build == "cuda":
        flags = ["-x", "cu", "--extended-lambda", "-Xcompiler=" + ",".join(flags)]
    library = SCRATCH / f"lib{name}.so"
    run(compiler, *COMMON, *flags, "-c", HERE / "plugin.cpp", "-o", SCRATCH / "plugin.o")
    run(compiler, "-shared", SCRATCH / "plugin.o", archive, *link_flags, "-ldl", "-o", library)
    ways = {"opened": [], "exporting": ["-rdynamic"], "linked": ["-Wl,--no-as-needed", library]}
    for way, joining in ways.items():
        program = SCRATCH / f"{name}-{way}"
        run(cxx, user, archive, *joining, "-ldl", "-o", program)
        runs.append([program, library, *(["sealed"] if name == "sealed" else [])])

for command in runs:
    output = run(*command)
    print(command[0].name, output, end="")
    assert output.startswith("atomspan: index 98 is out of bounds for axis 0 with size 4 in block")
    assert output.endswith("(one of 2 faults)\n")
