"""Without exceptions, a fault on the host prints and aborts: no_exceptions.py COMPILER"""

import signal
import sys

from tests.support.tools import INCLUDE, SCRATCH, WARNINGS, attempt, need, run, source

TEXT = """#include <atomspan/atomspan.hpp>
int main() {
  int cells[5] = {};
  atomspan::atomic_view(atomspan::device_span(cells))[-6] += 1;
}
"""
flags = ["-std=c++20", "-O2", "-DNDEBUG", "-fno-exceptions", f"-I{INCLUDE}", *WARNINGS]
run(need(sys.argv[1]), *flags, source("fault.cpp", TEXT), "-o", SCRATCH / "fault")
done = attempt(SCRATCH / "fault")
assert done.returncode == -signal.SIGABRT
assert done.stdout == "atomspan: index -6 is out of bounds for axis 0 with size 5\n"
