"""A Meson consumer: subproject.py MESON git|dist host|cuda|hip [GPU COMPILER]"""

import hashlib
import json
import os
import sys

from tests.adoption.common import (
    LIBRARY_ALONE,
    VERSION,
    check_program,
    clone_project,
    copy_consumer,
)
from tests.support.tools import SCRATCH, need, run

meson, route, build = need(sys.argv[1]), sys.argv[2], sys.argv[3]
environment = dict(os.environ)
if build != "host":
    environment["CXX" if build == "hip" else "CUDACXX"] = need(sys.argv[4])

project, consumer = clone_project(), copy_consumer()
if route == "git":
    wrap = f"[wrap-git]\nurl = {project.as_uri()}\nrevision = HEAD\n"
else:
    run(meson, "setup", SCRATCH / "release", project, *LIBRARY_ALONE)
    run(meson, "dist", "-C", SCRATCH / "release", "--no-tests", "--formats=gztar")
    archive = SCRATCH / f"release/meson-dist/atomspan-{VERSION}.tar.gz"
    wrap = (
        f"[wrap-file]\ndirectory = atomspan-{VERSION}\nsource_url = {archive.as_uri()}\n"
        f"source_filename = {archive.name}\n"
        f"source_hash = {hashlib.sha256(archive.read_bytes()).hexdigest()}\n"
    )
(consumer / "subprojects").mkdir()
(consumer / "subprojects/atomspan.wrap").write_text(
    wrap + "\n[provide]\ndependency_names = atomspan\n"
)

folder = SCRATCH / "build"
options = ["--force-fallback-for=atomspan", f"-Dwith_cuda={str(build == 'cuda').lower()}"]
if build == "cuda":
    options.append("-Dcpp_std=c++20")  # Meson hands it to nvcc, which knows no gnu++20
log = run(meson, "setup", folder, consumer, *options, env=environment)
run(meson, "compile", "-C", folder, env=environment)
check_program(folder / "consumer")

own_lines = "\n".join(line for line in log.splitlines() if line.startswith("atomspan|"))
assert "Project name: atomspan" in own_lines
assert "doctest" not in own_lines and "Program " not in own_lines
targets = json.loads(run(meson, "introspect", "--targets", folder))
assert sorted(target["name"] for target in targets) == ["atomspan", "consumer"]
own = next(target for target in targets if target["name"] == "consumer")
flags = " ".join(own["target_sources"][0]["parameters"])
assert not any(flag in flags for flag in ("-Wconversion", "-Wextra", "-O2", "-O3", "-DATOMSPAN"))
assert build == "cuda" or "-std=gnu++20" in flags
