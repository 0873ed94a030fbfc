"""What the Python tests share."""

import importlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
STRICT_NVCC = ["-Werror=all-warnings", "-Xcompiler=" + ",".join(WARNINGS)]
# conda-forge's clangs would look for the standard library in their own prefix.
SYSTEM_HEADERS = ["--sysroot=/", "--gcc-toolchain=/usr", f"--target={platform.machine()}-linux-gnu"]

_folder = tempfile.TemporaryDirectory(prefix="atomspan-")
SCRATCH = Path(_folder.name)


def skip(reason):
    print("skipped:", reason)
    sys.exit(77)


def skip_gpu(vendor, reason):
    """Skips, unless the machine is known to have a GPU of this vendor's."""
    if vendor in os.environ.get("ATOMSPAN_REQUIRE_GPU", ""):
        sys.exit(f"failed: {reason}, though a GPU should be usable; -D{vendor}=disabled skips it")
    skip(reason)


def need(*names):
    """The first of these programs that is installed. With none, the test is skipped."""
    found = next(filter(None, map(shutil.which, names)), None)
    return found or skip("no " + " or ".join(names))


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError as missing:
        return skip(missing)


def attempt(*command, **options):
    return subprocess.run(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        **options,
    )


def run(*command, **options):
    """The command's output. The test fails if the command does."""
    done = attempt(*command, **options)
    if done.returncode != 0:
        sys.exit(f"failed: {' '.join(done.args)}\n{done.stdout[-6000:]}")
    return done.stdout


def need_gpu():
    """The first NVIDIA GPU's compute capability, as in 90. With none, the test is skipped."""
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    found = shutil.which(query[0]) and re.match(r"(\d+)\.(\d)", attempt(*query).stdout)
    return int(found[1] + found[2]) if found else skip_gpu("cuda", "no GPU")


def cuda_toolkit(nvcc):
    """The nvcc on the PATH may be a wrapper, so it is asked where it lives."""
    plan = run(nvcc, "--dryrun", "-E", "-x", "cu", os.devnull)
    return Path(re.search("_HERE_=(.*)", plan)[1]).resolve().parent


def cuda_release(nvcc):
    return tuple(map(int, re.search(r"release (\d+)\.(\d+)", run(nvcc, "--version")).groups()))


def source(name, text):
    path = SCRATCH / name
    path.write_text(text)
    return path


def finish(checked, problems):
    print(*problems[:40], f"{checked} checked, {len(problems)} wrong", sep="\n")
    sys.exit(0 if checked and not problems else 1)
