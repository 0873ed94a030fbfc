"""Every case that takes over 10% longer than its fastest peer: in full, and by cause."""

import csv
import io
import re
import statistics
from collections.abc import Iterable

from causes import CAUSES, Cause
from results import Case

UNKNOWN = Cause("", "", "Others, named in the full list", "No cause is known")


def cause_of(case: Case) -> Cause:
    fitting = (each for each in CAUSES if each.benchmark == case.benchmark)
    return next((each for each in fitting if re.search(each.pattern, case.name)), UNKNOWN)


def is_loss(case: Case) -> bool:
    return 1 / case.speedup > 1.1


def table(cases: Iterable[Case]) -> str:
    groups: dict[Cause, list[Case]] = {cause: [] for cause in (*CAUSES, UNKNOWN)}
    for case in cases:
        groups[cause_of(case)].append(case)
    rows = [
        "| Cases | Losses among them | Time over the peer's: median, worst | Why |",
        "|---|---|---|---|",
    ]
    for cause, group in groups.items():
        if ratios := [1 / case.speedup for case in group if is_loss(case)]:
            share = f"{len(ratios)}" + (f" of {len(group)}" if cause != UNKNOWN else "")
            times = f"{statistics.median(ratios):.1f}x, {max(ratios):.1f}x"
            rows.append(f"| {cause.cases} | {share} | {times} | {cause.why} |")
    return "\n".join(rows)


def full_list(cases: Iterable[Case]) -> str:
    """As CSV, with the worst of each benchmark first."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["benchmark", "case", "ms", "fastest peer", "its ms", "time over it"])
    for case in sorted(filter(is_loss, cases), key=lambda each: (each.benchmark, each.speedup)):
        peer = case.best_peer
        times = f"{case.ours:.3g}", peer, f"{case.peers[peer]:.3g}", f"{1 / case.speedup:.2f}"
        writer.writerow(cell.replace("`", "") for cell in (case.benchmark, case.name, *times))
    return text.getvalue()
