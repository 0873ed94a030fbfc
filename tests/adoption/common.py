"""A copy of the project and a consumer, both outside the checkout."""

import re
import shutil

from tests.support.tools import ROOT, SCRATCH, run

VERSION = re.search(r"version: '(.*?)'", (ROOT / "meson.build").read_text())[1]


def copy_project():
    ignored = shutil.ignore_patterns(".*", "build*", "__pycache__")
    return shutil.copytree(ROOT, SCRATCH / "atomspan", ignore=ignored)


def copy_consumer():
    return shutil.copytree(ROOT / "tests/adoption/consumer", SCRATCH / "consumer")


def check_program(program):
    output = run(program)
    print(output)
    assert output.endswith(f"right with atomspan {VERSION}\n")
    assert re.fullmatch(r"(atomspan: (cuda|hip)\w+ failed: .*\n)?right.*\n", output)
