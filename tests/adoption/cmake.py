"""A CMake consumer: cmake.py CMAKE fetch|subdirectory host|cuda|hip|hipcc COMPILER

The consumer has just one language. `hipcc` is C++ with that compiler, and `hip` CMake's own HIP.
"""

import os
import re
import sys

from tests.adoption.common import check_program, clone_project, copy_consumer
from tests.support.tools import SCRATCH, need, run

cmake, route, build, compiler = need(sys.argv[1]), sys.argv[2], sys.argv[3], need(sys.argv[4])


def hip_language():
    """CMake refuses hipcc for it, so the consumer gets hipcc's own clang and paths."""
    verbose = {**os.environ, "HIPCC_VERBOSE": "1"}
    probe = ["-x", "hip", "--offload-arch=gfx90a", "-fsyntax-only", os.devnull]
    clang, *flags = re.search("hipcc-cmd: (.*)", run(compiler, *probe, env=verbose))[1].split()
    paths = [flag.replace('"', "") for flag in flags if flag.startswith(("--hip-", "--rocm-"))]
    return {
        "LANGUAGE": "HIP",
        "CMAKE_HIP_COMPILER": clang.strip('"'),
        "CMAKE_HIP_FLAGS": " ".join(paths),
        "CMAKE_HIP_ARCHITECTURES": "gfx90a",
        "CMAKE_LIBRARY_ARCHITECTURE": run(need("c++"), "-print-multiarch").strip(),
    }


def language():
    if build == "cuda":
        return {"LANGUAGE": "CUDA", "CMAKE_CUDA_COMPILER": compiler, "CMAKE_CUDA_ARCHITECTURES": 75}
    if build == "hip":
        return hip_language()
    flags = "--offload-arch=gfx90a" if build == "hipcc" else ""
    return {"LANGUAGE": "CXX", "CMAKE_CXX_COMPILER": compiler, "CMAKE_CXX_FLAGS": flags}


project, folder = clone_project(), SCRATCH / "build"
# The library must stay static, whatever the consumer's other libraries are.
settings = {"ROUTE": route, "FROM": project, "BUILD_SHARED_LIBS": "ON", **language()}
options = [f"-D{name}={value}" for name, value in settings.items()]
run(cmake, "-GNinja", "-Werror=dev", "-S", copy_consumer(), "-B", folder, *options)
run(cmake, "--build", folder)
check_program(folder / "consumer")

assert [path.name for path in folder.rglob("libatomspan*")] == ["libatomspan.a"]
commands = run(need("ninja"), "-C", folder, "-t", "commands").splitlines()
own = next(line for line in commands if "main.cpp" in line)
assert not any(flag in own for flag in ("-Wall", "-O2", "-DATOMSPAN", "-fexceptions")), own
