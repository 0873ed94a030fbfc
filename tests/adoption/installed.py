"""Installs, moves the prefix, and builds consumers: installed.py MESON host|cuda [NVCC]"""

import os
import sys

from tests.adoption.common import LIBRARY_ALONE, VERSION, check_program, copy_consumer
from tests.support.tools import ROOT, SCRATCH, need, run

meson, cmake, pkg_config = need(sys.argv[1]), need("cmake"), need("pkg-config")
language = ["-DLANGUAGE=CXX"]
if sys.argv[2] == "cuda":
    language = [
        "-DLANGUAGE=CUDA",
        f"-DCMAKE_CUDA_COMPILER={need(sys.argv[3])}",
        "-DCMAKE_CUDA_ARCHITECTURES=75",
    ]

run(meson, "setup", SCRATCH / "build", ROOT, f"--prefix={SCRATCH / 'first'}", *LIBRARY_ALONE)
run(meson, "install", "-C", SCRATCH / "build")
prefix = (SCRATCH / "first").rename(SCRATCH / "moved")
consumer = copy_consumer()

run(
    cmake,
    "-GNinja",
    "-S",
    consumer,
    "-B",
    SCRATCH / "cmake",
    "-DROUTE=installed",
    f"-DCMAKE_PREFIX_PATH={prefix}",
    *language,
)
run(cmake, "--build", SCRATCH / "cmake")
check_program(SCRATCH / "cmake/consumer")

if sys.argv[2] == "host":
    environment = {**os.environ, "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    assert run(pkg_config, "--modversion", "atomspan", env=environment).strip() == VERSION
    run(meson, "setup", SCRATCH / "meson", consumer, env=environment)
    run(meson, "compile", "-C", SCRATCH / "meson")
    check_program(SCRATCH / "meson/consumer")
