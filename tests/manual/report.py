"""The manual's list of losses has just the cases that are over 10% behind their fastest peer."""

import json
import sys

from tests.support.tools import ROOT, attempt, source

REPORT = ROOT / "benchmarks/report"
sys.path.insert(0, str(REPORT))
import losses  # noqa: E402
from publish import filled  # noqa: E402
from results import Run  # noqa: E402

RECORDS = """case\tnear\t1.09\tone\t1
a warning
case\tbehind the second\t3\tone\t4
case\tbehind the second\t3\t`two`\t2
case\tahead\t1\tone\t2
"""
result = {"name": "atomspan:new-cuda", "result": "OK", "stdout": "GPU. Times.\n\n| a |\n"}
run = Run(source("run.json", json.dumps({**result, "stderr": RECORDS})))
assert (run.machines, run.tables) == ({"new": "GPU"}, {"new": "| a |"})
assert losses.full_list(run.cases.values()).splitlines()[1:] == [
    "new,behind the second,3,two,2,1.50"
]
assert losses.table(run.cases.values()).endswith("| 1 | 1.5x, 1.5x | No cause is known |")

page = "<!-- new -->\nold\n<!-- end -->\nkept\n"
assert filled(page, run.tables) == "<!-- new -->\n\n| a |\n\n<!-- end -->\nkept\n"

log = source("skipped.json", json.dumps({**result, "result": "SKIP"}))
done = attempt(sys.executable, REPORT / "publish.py", log)
assert done.returncode != 0 and "the manual is unchanged" in done.stdout, done.stdout
