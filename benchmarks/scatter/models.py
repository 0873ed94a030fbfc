"""Times a graph network's scatters beside the fastest way that PyTorch has. Prints Markdown."""

import argparse
import ctypes
import importlib
import importlib.util
import itertools
import re
import sys
from pathlib import Path
from statistics import geometric_mean

from cases import record_case

WIDTHS = (3, 16, 64, 300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the built models.cpp")
    parser.add_argument("--only", default="", help="a pattern for the names of the tasks")
    parser.add_argument("--log", type=argparse.FileType("w"), help="gets every contender's time")
    arguments = parser.parse_args()
    if not importlib.util.find_spec("torch"):
        print("skipped: no PyTorch")
        sys.exit(77)
    tasks = importlib.import_module("model_tasks")
    library = ctypes.CDLL(str(arguments.library.resolve()))

    print(f"{tasks.machine()}. Milliseconds with a log, and the speed-up over the fastest peer.\n")
    print("| Task | Type | Edges |", *(f"width {width} |" for width in WIDTHS))
    print("|---" * (3 + len(WIDTHS)) + "|")
    summary = []
    for name, task in tasks.TASKS.items():
        if not re.search(arguments.only, name):
            continue
        results = []
        for kind, is_sorted in itertools.product(tasks.TYPES, (False, True)):
            order = "sorted" if is_sorted else "unsorted"
            cells = []
            for width in WIDTHS:
                own, peers = task(tasks.Setting(library, kind, width, is_sorted))
                rivals = {way: times.median for way, times in peers.items()}
                case = f"{name}: {kind}, {order}, width {width}"
                record_case(f"{case}; with a log", own.logged, rivals)
                if task is not tasks.padded:  # whose peer has a log
                    record_case(f"{case}; default call", own.default, rivals)
                peer = min(rivals.values())
                results.append([peer / time for time in (own.logged, own.slow, own.default)])
                cells.append(f"{own.logged:.3f} ({peer / own.logged:.2f}) |")
                if arguments.log:
                    print(name, kind, width, is_sorted, own, rivals, file=arguments.log, flush=True)
            print(f"| {name} | {kind} | {order} |", *cells, flush=True)
        logged, slow, default = zip(*results, strict=True)
        figures = (geometric_mean(logged), min(logged), min(slow), geometric_mean(default))
        summary.append(f"| {name} | " + " | ".join(f"{each:.2f}" for each in figures) + " |")
    print(
        "\n| Speed-up | mean | least | least, at our 95th percentile | mean of the default call |"
    )
    print("|---|---|---|---|---|", *summary, sep="\n")


if __name__ == "__main__":
    main()
