"""Runs each case of fatal.cpp in a child process, and checks what reaches the terminal."""

import sys

from tests.support.tools import attempt

CASES = {
    "a million faults": "atomspan: index 7 is out of bounds for axis 1 with size 4",
    "an unused element": "atomspan: index 4 is out of bounds for axis 0 with size 4",
    "a bad shape": "atomspan: cannot reshape a span of size 4 into that shape",
    "a term beyond its range": "atomspan: a term of 2^9 or more is outside fixed_range{0, 8}",
    "an unchecked log": "atomspan: index -5 is out of bounds for axis 0 with size 4",
}

program = sys.argv[1]
if not program.endswith("-host"):
    CASES["a view from before any GPU code"] = "index 6 is out of bounds for axis 0 with size 4"
for case, message in CASES.items():
    child = attempt(program, f"--test-case={case}", "--minimal")
    print(f"{case}:\n{child.stdout}")
    if child.returncode == 77:
        sys.exit(77)
    # ROCm's runtime aborts the process when a kernel traps, and doctest then has its say.
    aborts = program.endswith(("-hip", "-gfx90a")) and case != "an unchecked log"
    assert child.returncode == 0 or aborts
    on_gpu = not program.endswith("-host")
    assert child.stdout.count(message + (" in block (" if on_gpu else "")) == 1
    assert len(child.stdout.split("=====")[0].splitlines()) <= 4
