"""Times scatter beside a plain kernel, CUB and, if it is installed, PyTorch. Prints Markdown."""

import argparse
import importlib
import importlib.util
import re
import sysconfig
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from native import Contenders, Keys, Peers, Task, Workload

Times = dict[str, float]

NINE = [
    Workload(f"{label} {keys.name.lower()}", keys, bins)
    for label, bins in (("256", 256), ("8192", 8192), ("2^20", 2**20))
    for keys in (Keys.UNIFORM, Keys.SKEWED, Keys.SORTED)
]
OTHERS = [
    Workload("one hot key", Keys.ONE_KEY, 8192),
    Workload("32768 uniform", Keys.UNIFORM, 32768),
    Workload("32768 skewed", Keys.SKEWED, 32768),
    Workload("2^24 uniform", Keys.UNIFORM, 2**24),
    Workload("2^24 skewed", Keys.SKEWED, 2**24),
    Workload("2^20, uniform then skewed", Keys.CHANGING, 2**20),
    Workload("1,000 updates, 2^20 uniform", Keys.UNIFORM, 2**20, count=1000),
    Workload("100,000 updates, 2^20 uniform", Keys.UNIFORM, 2**20, count=100_000),
    Workload("10x, 8192 skewed", Keys.SKEWED, 8192, count=10 * 2**26),
    Workload("10x, 2^20 uniform", Keys.UNIFORM, 2**20, count=10 * 2**26),
]
ROWS = [
    Workload(keys.name.lower(), keys, 50_000, count=2**20, columns=128)
    for keys in (Keys.UNIFORM, Keys.SKEWED)
]
HEADINGS = {
    "asynchronous": "atomspan",
    "checking": "checking form",
    "reading": "read the inputs",
    "plain": "`atomicAdd`",
    "cub": "CUB",
    "index_add_": "`index_add_`",
    "bincount": "`bincount`",
    "scatter_reduce_": "`scatter_reduce_`",
}
NOT_PEERS = ("asynchronous", "checking", "reading")


def word_ids(files: list[Path]) -> Workload:
    """Words are numbered as they first appear, and the text is repeated to fill the run."""
    numbers: dict[bytes, int] = {}
    words = (word for file in files for word in re.findall(rb"[A-Za-z]+", file.read_bytes()))
    ids = [numbers.setdefault(word, len(numbers)) for word in words]
    if not ids:
        raise SystemExit("the text has no words")
    name = f"text: {len(ids):,} words, {len(numbers):,} distinct"
    return Workload(name, Keys.GIVEN, len(numbers), given=ids)


def speedup(times: Times) -> float:
    """Over the fastest peer; 0 without one."""
    peers = [time for name, time in times.items() if name not in NOT_PEERS]
    return min(peers, default=0) / times["asynchronous"]


def table(title: str, loads: list[Workload], measure: Callable[[Workload], Times]) -> list[Times]:
    rows = [measure(load) for load in loads]
    columns = [name for name in HEADINGS if name in rows[0]]
    print(f"\n### {title}\n\n| Keys |", *(f"{HEADINGS[name]} |" for name in columns), "speed-up |")
    print("|---" * (len(columns) + 2) + "|")
    for load, times in zip(loads, rows, strict=True):
        gain = f"{speedup(times):.2f}" if speedup(times) else "-"
        print(f"| {load.name} |", *(f"{times[name]:.3g} |" for name in columns), gain, "|")
    return rows


def summarise(rows: list[Times]) -> None:
    gains = [speedup(times) for times in rows[: len(NINE)]]
    if all(gains):
        print(f"\nGeometric mean of the first nine: {geometric_mean(gains):.2f}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the built contenders.cpp")
    parser.add_argument("--text", type=Path, nargs="+", help="default: Python's standard library")
    arguments = parser.parse_args()

    peers: Peers | None = None
    version = "no PyTorch"
    if importlib.util.find_spec("torch"):
        module = importlib.import_module("torch_peer")
        peers, version = module.measure, f"PyTorch {module.VERSION}"
    contenders = Contenders(str(arguments.library.resolve()))
    library = Path(sysconfig.get_path("stdlib"))
    sources = [path for path in sorted(library.rglob("*.py")) if "site-packages" not in path.parts]
    keyed = [*NINE, word_ids(arguments.text or sources)]

    def runner(task: Task, others: Peers | None) -> Callable[[Workload], Times]:
        return lambda load: contenders.measure(task, load, others)

    print(f"{contenders.gpu}, {version}. Milliseconds; speed-up over the fastest peer.")
    summarise(table("f32 add", keyed, runner(Task.ADD, peers)))
    summarise(table("Counting", keyed, runner(Task.COUNT, None)))
    summarise(table("f32 maximum", keyed, runner(Task.MAXIMUM, peers)))
    table("Rows of f32", ROWS, runner(Task.FLOAT_ROWS, peers))
    table("Rows of f16", ROWS, runner(Task.HALF_ROWS, peers))
    table("Other keys and sizes, f32 add", OTHERS, runner(Task.ADD, None))


if __name__ == "__main__":
    main()
