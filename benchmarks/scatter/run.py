"""Times scatter beside a plain kernel, CUB and, if it is installed, PyTorch. Prints Markdown."""

import argparse
import re
import sysconfig
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from cases import record_case
from native import HEADINGS, Contenders, Keys, Task, Times, Values, Workload, best_peer, peers_in

FORMS = ("asynchronous", "checking")
NINE = [
    Workload(f"{label} {keys.name.lower()}", keys, bins)
    for label, bins in (("256", 256), ("8192", 8192), ("2^20", 2**20))
    for keys in (Keys.UNIFORM, Keys.SKEWED, Keys.SORTED)
]
LARGE = Workload("2^24 uniform", Keys.UNIFORM, 2**24)
OTHERS = [
    Workload("one hot key of 8192", Keys.ONE_KEY, 8192),
    Workload("one hot key of 2^20", Keys.ONE_KEY, 2**20),
    Workload("32768 uniform", Keys.UNIFORM, 32768),
    Workload("32768 skewed", Keys.SKEWED, 32768),
    Workload("2^24 skewed", Keys.SKEWED, 2**24),
    Workload("2^20, uniform then skewed", Keys.CHANGING, 2**20),
    Workload("1,000 updates, 2^20 uniform", Keys.UNIFORM, 2**20, count=1000),
    Workload("100,000 updates, 2^20 uniform", Keys.UNIFORM, 2**20, count=100_000),
    Workload("10x, 8192 skewed", Keys.SKEWED, 8192, count=10 * 2**26),
    Workload("10x, 2^20 uniform", Keys.UNIFORM, 2**20, count=10 * 2**26),
]
ROWS = [
    Workload(f"{width}, {keys.name.lower()}", keys, 50_000, count=2**27 // width, columns=width)
    for width in (64, 128, 300, 1024)
    for keys in (Keys.UNIFORM, Keys.SKEWED)
]
EMBEDDING = [
    Workload(f"{count} rows into 128256 x 4096", Keys.UNIFORM, 128256, count=count, columns=4096)
    for count in (16, 8192)
]
AWKWARD = [
    Workload("4,096 u8 adds into 16", Keys.UNIFORM, 16, count=4096, task=Task.U8_ADD),
    *(
        Workload(f"{name}, {label}", keys, 50_000, 2**27 // width, width, task=task, values=values)
        for name, task in (("exact", Task.F32_ADD), ("unordered", Task.F32_UNORDERED))
        for label, keys, width, values in (
            ("128, half zeros", Keys.UNIFORM, 128, Values.HALF_ZEROS),
            ("33, uniform", Keys.UNIFORM, 33, Values.NORMAL),
            ("3, sorted", Keys.SORTED, 3, Values.NORMAL),
        )
    ),
]


def word_ids(files: list[Path]) -> Workload:
    """Words are numbered as they first appear, and the text is repeated to fill the run."""
    numbers: dict[bytes, int] = {}
    words = (word for file in files for word in re.findall(rb"[A-Za-z]+", file.read_bytes()))
    ids = [numbers.setdefault(word, len(numbers)) for word in words]
    if not ids:
        raise SystemExit("the text has no words")
    name = f"text: {len(ids):,} words, {len(numbers):,} distinct"
    return Workload(name, Keys.GIVEN, len(numbers), given=ids)


def table(title: str, loads: list[Workload], contenders: Contenders) -> None:
    rows = [contenders.measure(load) for load in loads]
    columns = [name for name in HEADINGS if name in rows[0]]
    headings = [*(HEADINGS[name] for name in columns), "speed-up with a log", "by the default call"]
    print(f"\n### {title}\n\n| Keys |", " | ".join(headings), "|")
    print("|---" * (len(headings) + 1) + "|")
    for load, times in zip(loads, rows, strict=True):
        for form in FORMS:
            record_case(f"{title}: {load.name}; {HEADINGS[form]}", times[form], peers_in(times))
        peer = best_peer(times)
        gains = (f"{peer / times[form]:.2f}" if peer else "-" for form in FORMS)
        shown = {**times, "scratch_bytes": round(times["scratch_bytes"] / 2**20)}
        cells = (f"{float(f'{shown[name]:.3g}'):g}" if name in shown else "-" for name in columns)
        print(f"| {load.name} |", " | ".join([*cells, *gains]), "|")
    if [load.name for load in loads[: len(NINE)]] == [load.name for load in NINE]:
        summarise(rows[: len(NINE)])


def summarise(rows: list[Times]) -> None:
    if all(map(best_peer, rows)):
        logged, default = (
            geometric_mean(best_peer(times) / times[form] for times in rows) for form in FORMS
        )
        means = f"{logged:.2f} with a log, and {default:.2f} by the default call"
        print(f"\nGeometric mean of the first nine: {means}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the built contenders.cpp")
    parser.add_argument("--text", type=Path, nargs="+", help="default: Python's standard library")
    parser.add_argument("--only", default="", help="a pattern for the titles of the tables")
    arguments = parser.parse_args()

    contenders = Contenders(arguments.library)
    library = Path(sysconfig.get_path("stdlib"))
    sources = [path for path in sorted(library.rglob("*.py")) if "site-packages" not in path.parts]
    keyed = [*NINE, word_ids(arguments.text or sources), LARGE]

    def of(loads: list[Workload], task: Task, values: Values = Values.NORMAL) -> list[Workload]:
        return [replace(load, task=task, values=values) for load in loads]

    tables = {
        "f32 add": [replace(load, deterministic=True) for load in keyed],
        "f64 add": of(keyed, Task.F64_ADD),
        "f32 unordered_add": of([*keyed, *ROWS[2:4]], Task.F32_UNORDERED),
        "Counting": of(keyed, Task.I32_ADD, Values.ONE),
        "f32 maximum": of([*keyed, *ROWS[2:4]], Task.F32_MAXIMUM, Values.FRACTIONS),
        "Rows of f32": ROWS,
        "Rows of bf16": of([*ROWS, *EMBEDDING], Task.BF16_ADD),
        "Other keys and sizes, f32 add": OTHERS,
        "Awkward cases": AWKWARD,
    }
    print(f"{contenders.machine}. Milliseconds; speed-up over the fastest peer.")
    for title, loads in tables.items():
        if re.search(arguments.only, title):
            table(title, loads, contenders)


if __name__ == "__main__":
    main()
