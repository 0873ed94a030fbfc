"""Any number of MPI ranks gives the checksum that math.fsum does: ranks.py PROGRAM"""

import math
import os
import re
import struct
import sys

from tests.support.tools import attempt, need, skip

SIDE, COUNT = 32, 100_000
STEPS = (0xC13FA9A902A6328F, 0x91E10DA5C79E7B1D)


def checksum():
    cells = [[] for _ in range(SIDE * SIDE)]
    for particle in range(COUNT):
        (down, i), (right, j) = (
            math.modf(SIDE * (particle * step % 2**64 >> 11) / 2**53) for step in STEPS
        )
        for row, weight in ((i, 1 - down), (i + 1, down)):
            for column, share in ((j, 1 - right), (j + 1, right)):
                cells[int(row % SIDE * SIDE + column % SIDE)].append(weight * share)
    total = 0
    for terms in cells:
        total = 31 * total + int.from_bytes(struct.pack("<d", math.fsum(terms)), "little")
    return f"{total % 2**64:016x}"


os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
expected = checksum()
for ranks in (1, 2, 3, 5):
    done = attempt(need("mpirun"), "--oversubscribe", "-n", ranks, sys.argv[1])
    if done.returncode == 77:
        skip("no GPU")
    print(done.stdout, end="")
    assert done.returncode == 0
    assert re.findall(rf"of {ranks}: checksum (\w+)", done.stdout) == [expected] * ranks
