"""ThreadSanitizer reports a race in a broken twin: race.py PROGRAM CASE"""

import sys

from tests.support.tools import attempt

output = attempt(sys.argv[1], "--no-skip", f"--test-case={sys.argv[2]}").stdout
assert "ThreadSanitizer: data race" in output, output
