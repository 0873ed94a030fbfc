"""The byte counter against Python's own count, on good and bad files: count_bytes.py PROGRAM"""

import random
import re
import sys
from collections import Counter

from tests.support.tools import SCRATCH, attempt, run, skip_gpu

program = sys.argv[1]


def counted(path):
    output = run(program, "--all", path)
    place = re.match("Counted on the (CPU|GPU)", output)[1]
    if not program.endswith("-host") and place == "CPU":
        # Falling back is right, but it proves nothing about the kernel.
        skip_gpu(program.split("-")[-1], "no GPU")
    return {
        int(byte, 16): int(count)
        for byte, count in re.findall(r"^0x(..) . +(\d+) #+$", output, re.M)
    }


for size in (0, 1, 100_003):
    data = random.Random(size).randbytes(size)
    (SCRATCH / "data").write_bytes(data)
    assert counted(SCRATCH / "data") == Counter(data)

for unreadable, reason in ((SCRATCH / "missing", "No such file"), (SCRATCH, "Is a directory")):
    done = attempt(program, unreadable)
    assert done.returncode == 1
    assert done.stdout.startswith(f"count_bytes: cannot read {unreadable}: {reason}")

if "--large" in sys.argv:
    with (SCRATCH / "sparse").open("wb") as file:
        file.seek(2**32 + 5)
        file.write(b"\xff")
    assert counted(SCRATCH / "sparse") == {0: 2**32 + 5, 255: 1}
