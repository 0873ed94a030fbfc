"""Editing a header that only device code uses rebuilds the GPU object.

rebuild.py MESON cuda|hip COMPILER
"""

import os
import sys
from pathlib import Path

from tests.adoption.common import copy_project
from tests.support.tools import SCRATCH, need, run

meson, vendor, compiler = need(sys.argv[1]), sys.argv[2], Path(need(sys.argv[3]))
os.environ["PATH"] = f"{compiler.parent}:{os.environ['PATH']}"
project, folder = copy_project(), SCRATCH / "build"
options = [
    "-Dtests=disabled",
    "-Dbenchmarks=disabled",
    f"-D{vendor}=enabled",
    "-Dnvidia_archs=sm_90",
]
run(meson, "setup", folder, project, *options)
ninja = [need("ninja"), "-C", folder, f"examples/arg_max-{vendor}.p/arg_max.o"]
run(*ninja)
assert "no work to do" in run(*ninja)
for name in (f"arch/{vendor}/native.hpp", f"arch/{vendor}/fault.hpp"):
    header = project / "include/atomspan" / name
    before = header.stat()
    header.touch()
    assert "arg_max.o" in run(*ninja, "-n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
