"""Before C++20, each entry point gives one error: old_standard.py COMPILER FLAGS..."""

import re
import sys

from tests.support.tools import INCLUDE, SCRATCH, attempt, finish, need, source

command = [
    need(sys.argv[1]),
    *sys.argv[2:],
    "-std=c++17",
    f"-I{INCLUDE}",
    "-c",
    "-o",
    SCRATCH / "o",
]
names = [path.name for path in (INCLUDE / "atomspan").glob("*.hpp") if path.name != "version.hpp"]
problems = []
for chosen in [*([name] for name in names), names]:
    text = "".join(f"#include <atomspan/{name}>\n" for name in chosen)
    errors = re.findall(r": error: .*", attempt(*command, source("old.cpp", text)).stdout)
    if len(errors) != 1 or "-std=c++20" not in errors[0]:
        problems.append(f"{chosen}: {errors[:3]}")
finish(len(names), problems)
