"""What cannot run is reported: as skipped, or as failed if there is a GPU for it. skips.py MESON"""

import json
import os
import sys

from tests.adoption.common import copy_project
from tests.support.tools import SCRATCH, attempt, need, run, source

meson = need(sys.argv[1])
copy = copy_project()


def tests_of(folder, *options):
    run(meson, "setup", folder, *options, cwd=copy)
    return {test["name"] for test in json.loads(run(meson, "introspect", "--tests", copy / folder))}


least = ["-Dcuda=disabled", "-Dhip=disabled", "-Dexamples=disabled", "-Dslow_tests=false"]
everything = tests_of("all", "-Dnvidia_archs=sm_90")
assert {"scatter-wide-cuda", "atomic-16-bytes-hip", "scatter-gfx90a-32"} <= everything
assert tests_of("least", *least, "-Db_sanitize=thread") == everything

# A machine whose nvcc is too old. Its Meson runs just one test, and builds nothing.
(SCRATCH / "bin").mkdir()
TOOLS = {
    "nvcc": "echo 'Cuda compilation tools, release 11.8, V11.8.89'",
    "apt-get": "",  # a test installs nothing
    "sudo": "",
    "nvidia-smi": 'echo "$CARD"',
    "meson": f'[ "$1" = test ] && set -- "$@" --no-rebuild scatter-cuda\nexec {meson} "$@"',
}
for name, text in TOOLS.items():
    source(f"bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)


def script_test(card, *options):
    path = f"{SCRATCH / 'bin'}:{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "CARD": card, "ATOMSPAN_REQUIRE_GPU": ""}
    return attempt(copy / "scripts/test", *options, env=env)


unusable = script_test("9.0")
assert unusable.returncode != 0, unusable.stdout
assert "no nvcc 12 or later, though a GPU should be usable" in unusable.stdout, unusable.stdout
if not any(name.removeprefix("nvidia").isdigit() for name in os.listdir("/dev")):
    none = script_test("")
    assert none.returncode == 0, none.stdout
    assert "SKIP" in none.stdout
else:
    print("not checked: skipping without a GPU, since this machine has one")
