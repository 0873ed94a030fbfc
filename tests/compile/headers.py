"""Each header compiles alone, without warnings: headers.py host|cuda|hip COMPILER FLAGS..."""

import re
import sys

from tests.support.tools import INCLUDE, attempt, finish, need, source

build, compiler, flags = sys.argv[1], need(sys.argv[2]), sys.argv[3:]
GPU_ONLY = (
    r"/gpu/|/(gpu|gpu_store|runs|hot_keys|libcu|.*kernel.*|expansion)\.hpp"
    r"|scatter/(block_work|bucket_(commit|helpers|reader|table)|checked_bins|commit|launches|notes|.*_tallies"
    r"|group_(count|list|finish)ing|dealt_grouping|run_listing|tile_(bins|sorting)"
    r"|range_finder|row_parts|slab|state_commit|terms|word_around|words)\.hpp"
)


def belongs(name):
    if build == "host" and re.search(GPU_ONLY, name):
        return False
    if build == "hip" and "libcu" in name:
        return False
    # hipRTC's traits would clash with the standard's, and the host's stand-ins with the vendor's.
    folder = re.search(r"/(host|cuda|hip)/", name)
    return "rtc_traits" not in name and (not folder or folder[1] == build)


names = [str(path.relative_to(INCLUDE)) for path in sorted(INCLUDE.rglob("*.hpp"))]
results = {
    name: attempt(
        compiler, "-std=c++20", f"-I{INCLUDE}", *flags, source("alone.cpp", f"#include <{name}>\n")
    )
    for name in filter(belongs, names)
}
finish(
    len(results),
    [f"{name}:\n{done.stdout[:800]}" for name, done in results.items() if done.returncode],
)
