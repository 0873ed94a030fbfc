"""Stands for a test that this build lacks: absent.py REASON [VENDOR whose GPU it would use]"""

import sys

from tests.support.tools import skip, skip_gpu

if len(sys.argv) > 2:
    skip_gpu(sys.argv[2], sys.argv[1])
skip(sys.argv[1])
