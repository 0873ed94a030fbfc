"""Looks for cliffs: times scatter beside its best peer at a seeded sample of a grid of workloads.

Prints a Markdown summary. An exact sum's limit is 1.5 times the peer's time plus 20 us, and any
other operation's is 1.1 times plus 5 us.
"""

import argparse
import itertools
import random
from pathlib import Path
from statistics import geometric_mean

from cases import record_case
from native import Contenders, Keys, Task, Values, Workload, best_peer, peers_in

COUNTS = [10**power for power in range(3, 9)]
BINS = [2**power for power in (4, 8, 13, 17, 20, 24, 27)]
WIDTHS = [1, 3, 16, 33, 64, 300, 4096]
KEYS = [Keys.UNIFORM, Keys.SKEWED, Keys.SORTED, Keys.SEQUENTIAL, Keys.STRIDED]
EXACT = [Task.F32_ADD, Task.F64_ADD, Task.BF16_ADD]
MOST_NUMBERS = 2**29  # in the values, and in the output


def values_for(task: Task) -> list[Values]:
    if "MULTIPLY" in task.name:
        return [Values.SIGNS]  # other products soon overflow
    is_float = "F" in task.name.split("_")[0]
    return [Values.NORMAL, Values.HALF_ZEROS, *([Values.BINADES] if is_float else [])]


def sample(task: Task, size: int, seed: int) -> list[Workload]:
    grid = itertools.product(COUNTS, BINS, WIDTHS, KEYS, values_for(task))
    loads = [
        Workload(
            f"{count:.0e} x {width} into 2^{bins.bit_length() - 1}, "
            f"{keys.name.lower()}, {values.name.lower()}",
            *(keys, bins, count, width),
            task=task,
            values=values,
            brief=True,
        )
        for count, bins, width, keys, values in grid
        if max(count, bins) * width <= MOST_NUMBERS
    ]
    return random.Random(seed + task).sample(loads, min(size, len(loads)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the built contenders.cpp")
    parser.add_argument("--points", type=int, default=100, help="for each task")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tasks", nargs="+", choices=Task.__members__, default=Task.__members__)
    parser.add_argument("--log", type=argparse.FileType("w"), help="gets every point")
    arguments = parser.parse_args()

    contenders = Contenders(arguments.library)
    print(f"{contenders.machine}. {arguments.points} points for each task.\n")
    print("| Task | Mean speed-up | Within the limit | Furthest beyond it, in ms beside the peer |")
    print("|---|---|---|---|")
    for task in (Task[name] for name in arguments.tasks):
        factor, allowance = (1.5, 0.020) if task in EXACT else (1.1, 0.005)
        name = task.name.lower().replace("_", " ")
        results = []
        for load in sample(task, arguments.points, arguments.seed):
            times = contenders.measure(load)
            own, peer = times["asynchronous"], best_peer(times)
            record_case(f"{name}: {load.name}", own, peers_in(times))
            over = own / (factor * peer + allowance)
            results.append((over, peer / own, f"{load.name}: {own:.3g}, {peer:.3g}"))
            if arguments.log:
                print(f"{over:.2f} {task.name} {results[-1][2]}", file=arguments.log, flush=True)
        within = sum(over <= 1 for over, _, _ in results)
        mean = geometric_mean(gain for _, gain, _ in results)
        worst = max(results)[2] if within < len(results) else "-"
        print(f"| {name} | {mean:.2f} | {within} | {worst} |", flush=True)


if __name__ == "__main__":
    main()
