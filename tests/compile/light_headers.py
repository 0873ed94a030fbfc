"""scatter.hpp includes no slow standard header: light_headers.py COMPILER FLAGS..."""

import sys
from pathlib import Path

from tests.support.tools import INCLUDE, finish, need, run, source

SLOW = {"functional", "future", "map", "memory", "mutex", "thread"}


def included(name):
    path = source("includes.cpp", f"#include <{name}>\n")
    listed = run(need(sys.argv[1]), "-std=c++20", f"-I{INCLUDE}", *sys.argv[2:], "-M", path)
    return {Path(word).name for word in listed.split()}


assert "future" in included("future")
# Some releases of the standard library have one of them in <algorithm>.
added = included("atomspan/scatter.hpp") - included("algorithm")
finish(len(SLOW), [f"<{name}> is included" for name in sorted(SLOW & added)])
