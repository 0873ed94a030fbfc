"""A copy of the project and a consumer, both outside the checkout."""

import os
import re
import shutil

from tests.support.tools import INCLUDE, ROOT, SCRATCH, need, run

VERSION = ".".join(
    re.findall(r"VERSION_[A-Z]+ (\d+)", (INCLUDE / "atomspan/version.hpp").read_text())
)
LIBRARY_ALONE = [f"-D{part}=disabled" for part in ("tests", "examples", "benchmarks")]


def copy_project():
    ignored = shutil.ignore_patterns(".*", "build*", "__pycache__")
    return shutil.copytree(ROOT, SCRATCH / "atomspan", ignore=ignored)


def clone_project():
    """The copy, as a repository whose branch is main."""
    project = copy_project()
    git = [need("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Release"]):
        run(*git, *step, cwd=project)
    return project


def copy_consumer():
    return shutil.copytree(ROOT / "tests/adoption/consumer", SCRATCH / "consumer")


def check_gpu_was_used(output):
    """A consumer prints the runtime's refusal and goes on without kernels, if there is no GPU."""
    if refused := re.match(r"atomspan: (cuda|hip)", output):
        assert refused[1] not in os.getenv("ATOMSPAN_REQUIRE_GPU", ""), "a GPU should be usable"


def check_program(program):
    output = run(program)
    print(output)
    assert output.endswith(f"right with atomspan {VERSION}\n")
    assert re.fullmatch(r"(atomspan: (cuda|hip)\w+ failed: .*\n)?right.*\n", output)
    check_gpu_was_used(output)
