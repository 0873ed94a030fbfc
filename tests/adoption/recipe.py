"""The manual's own CUDA recipes build the README's program, optimised: recipe.py TOOL NVCC

TOOL is a Meson or a CMake. An edit of a header must rebuild the program, from the release of Meson
that the manual names.
"""

import os
import re
import sys

from tests.adoption.common import clone_project
from tests.support.tools import ROOT, SCRATCH, attempt, need, run

tool, nvcc = need(sys.argv[1]), need(sys.argv[2])
is_meson = "meson" in sys.argv[1]
os.environ["CUDACXX"] = nvcc
manual = (ROOT / "docs/adopting.md").read_text()
project, app = clone_project(), SCRATCH / "app"


def write_block(name, page, language, word):
    """Saves the first block of that language that has the word."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)
    (app / name).parent.mkdir(parents=True, exist_ok=True)
    block = next(each for each in blocks if word in each)
    (app / name).write_text(block.replace("/path/to/atomspan", str(project)))


def release(text):
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", text).groups()))


write_block("main.cu", (ROOT / "README.md").read_text(), "cpp", "int main")
if is_meson:
    write_block("meson.build", manual, "meson", "main.cu")
    write_block("subprojects/atomspan.wrap", manual, "ini", "wrap-git")
    run(tool, "setup", "build", cwd=app)
else:
    write_block("CMakeLists.txt", manual, "cmake", "FetchContent")
    run(tool, "-GNinja", "-B", "build", "-DCMAKE_BUILD_TYPE=Release", cwd=app)
ninja = [need("ninja"), "-C", app / "build"]
run(*ninja)

flags = next(line for line in run(*ninja, "-t", "commands").splitlines() if "main.cu" in line)
assert "-G" not in flags.split() and "-O3" in flags.split(), flags

done = attempt(app / "build/app")
if "cuda" in os.getenv("ATOMSPAN_REQUIRE_GPU", "") or done.returncode == 0:
    assert (done.returncode, done.stdout) == (0, "1 5 7\n"), done.stdout
else:
    assert "cuda" in done.stdout.lower(), done.stdout
    print("built, but not run: no GPU")

if not is_meson or release(run(tool, "--version")) >= release(manual.split("From Meson ")[1]):
    assert "main.cu" not in run(*ninja)
    next(app.rglob("arch/cuda/native.hpp")).touch()
    assert "main.cu" in run(*ninja)
