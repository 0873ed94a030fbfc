"""Runs each case of rules.cpp in a child process, which the executor must end."""

import sys

from tests.support.tools import attempt, finish

CASES = {
    "a vote by half the lanes": "some of its lanes never reach",
    "a vote against a shuffle": "are at different calls",
    "a write past shared memory": "past the end of dynamic shared memory",
    "an instruction on a local": "on a thread's own memory",
}

ends = {case: attempt(sys.argv[1], f"--test-case={case}") for case in CASES}
finish(
    len(ends),
    [
        f"{case}:\n{end.stdout}"
        for case, end in ends.items()
        if end.returncode == 0 or CASES[case] not in end.stdout
    ],
)
