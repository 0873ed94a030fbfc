"""The example passes its own check, and its picture is a valid PNG: particles.py PROGRAM"""

import struct
import subprocess
import sys
import zlib

from tests.support.tools import SCRATCH

path = SCRATCH / "particles.png"
if status := subprocess.call([sys.argv[1], path]):
    sys.exit(status)
data, chunks = path.read_bytes(), {}
assert data.startswith(b"\x89PNG\r\n\x1a\n")
data = data[8:]
while data:
    end = 8 + int.from_bytes(data[:4], "big")
    assert zlib.crc32(data[4:end]) == int.from_bytes(data[end : end + 4], "big")
    chunks[data[4:8]], data = data[8:end], data[end + 4 :]
assert list(chunks) == [b"IHDR", b"PLTE", b"IDAT", b"IEND"]
assert struct.unpack(">IIBB", chunks[b"IHDR"][:10]) == (400, 200, 8, 3)

pixels = zlib.decompress(chunks[b"IDAT"])
assert len(pixels) == 200 * 401
row, column = divmod(pixels.index(255), 401)
assert abs(row - 50) < 3 and abs(column - 81) < 3, "the spiral's centre is the brightest"
