"""The summary, the charts and the README's sentences. Scatter is always by the default call."""

import textwrap
from statistics import geometric_mean

from charts import draw
from results import Case, Run

ATOMIC_ADD = "`atomicAdd`"
NINE = [
    f"{bins} {keys}" for bins in (256, 8192, "2^20") for keys in ("uniform", "skewed", "sorted")
]
STORE_ADD = {
    "uniform keys": ("combining", "f32, uniform, 2^20"),
    "runs of 8 keys": ("combining", "f32, runs of 8, 2^20"),
    "4 keys mixed in each warp": ("combining", "f32, 4 mixed in each warp, 2^20"),
    "one address": ("combining", "f32, one address, 2^20"),
    "a sorted particle deposit": ("applications", "deposit, f32, sorted"),
}
EXACT = {
    "uniform keys": "{}, normal, 2^20 uniform",
    "skewed keys": "{}, normal, 2^20 skewed",
    "a sorted particle deposit": "deposit, {}, sorted",
}


def atomic_add(case: Case) -> float:
    """The milliseconds of the plain kernel, which the benchmarks name in three ways."""
    return next(
        case.peers[name]
        for name in (ATOMIC_ADD, "plain CUDA", "plain kernel")
        if name in case.peers
    )


def over_atomic_add(case: Case) -> float:
    return atomic_add(case) / case.ours


def times(speedup: float) -> str:
    return f"{speedup:.{0 if speedup >= 10 else 1}f}x"


class Headlines:
    def __init__(self, run: Run) -> None:
        self.cases = run.cases
        self.store_add = {name: self.cases[key] for name, key in STORE_ADD.items()}
        self.exact = {
            (kind, name): self.cases["exact", pattern.format(short)]
            for kind, short in (("float", "f32"), ("double", "f64"))
            for name, pattern in EXACT.items()
        }
        self.scatter = self.nine("f32 add")

    def nine(self, task: str) -> dict[str, Case]:
        return {name: self.cases["scatter", f"{task}: {name}; default call"] for name in NINE}

    def graph_network(self, task: str) -> list[Case]:
        return [
            case
            for (benchmark, name), case in self.cases.items()
            if benchmark == "scatter-models"
            and name.startswith(f"{task}:")
            and name.endswith("default call")
        ]

    def summary(self) -> str:
        rows = ["| Work | Beside | Speed-up |", "|---|---|---|"]

        def add(work: str, peer: str, speedups: list[float]) -> None:
            figure = times(geometric_mean(speedups))
            if len(speedups) > 1:
                figure += f" in the mean; the least is {times(min(speedups))}"
            rows.append(f"| {work} | {peer} | {figure} |")

        for name, case in self.store_add.items():
            add(f"`float` `store_add`, {name}", ATOMIC_ADD, [over_atomic_add(case)])
        for name, work in (("f32 max", "`float` max"), ("u8 add", "8-bit add")):
            add(
                f"{work}, uniform keys",
                "libcu++",
                [self.cases["atomics", f"{name}; 2^20 bins"].speedup],
            )
        half = self.cases["atomics", "f16 add, view; 2^20 bins"]
        add("`half` add, uniform keys", ATOMIC_ADD, [half.speedup])
        for (kind, name), case in self.exact.items():
            add(f"Exact sums of `{kind}`, {name}", ATOMIC_ADD, [over_atomic_add(case)])
        for task, work, peer in (
            ("f32 add", "Exact `scatter_add` of `float`", "The best of `atomicAdd` and PyTorch"),
            ("f64 add", "Exact `scatter_add` of `double`", "The same"),
            ("Counting", "Scatter that counts", "CUB"),
        ):
            add(
                f"{work}, nine workloads", peer, [case.speedup for case in self.nine(task).values()]
            )
        for task, work in (
            ("mean", "exact mean"),
            ("maximum", "maximum"),
            ("with positions", "arg-max"),
        ):
            cases = self.graph_network(task)
            add(f"A graph network's {work}, 16 shapes", "PyTorch", [case.speedup for case in cases])
        return "\n".join(rows)

    def sentences(self) -> dict[str, str]:
        added = {name: times(over_atomic_add(case)) for name, case in self.store_add.items()}
        summed = {key: times(over_atomic_add(case)) for key, case in self.exact.items()}
        scattered = [case.speedup for case in self.scatter.values()]
        deposit = "a sorted particle deposit"
        texts = {
            "references": f"Its speed over `atomicAdd` is {added['uniform keys']} on random keys, "
            f"**{added['runs of 8 keys']}** on runs of 8 keys, **{added[deposit]}** in {deposit}, "
            f"and **{added['one address']}** on one address.",
            "exact sums": "Their speed over `atomicAdd`, which is not exact, is "
            f"{summed['float', 'uniform keys']} on random keys and "
            f"**{summed['float', deposit]}** in that deposit. For `double` it is "
            f"{summed['double', 'uniform keys']} and {summed['double', deposit]}. "
            "Rounding them is one more pass.",
            "scatter": f"This default call is **{times(geometric_mean(scattered))}** as fast as "
            "the best of `atomicAdd` and PyTorch, which are not exact, in the geometric mean of "
            f"nine workloads of 2^26 updates. In the least of them it is {times(min(scattered))}.",
        }
        return {f"headline: {name}": textwrap.fill(text, 110) for name, text in texts.items()}

    def charts(self) -> dict[str, str]:
        def pairs(cases: dict[str, Case]) -> dict[str, list[float]]:
            return {name: [case.ours, atomic_add(case)] for name, case in cases.items()}

        def of_pytorch(case: Case) -> float:
            return min(time for name, time in case.peers.items() if name != "plain kernel")

        exact = {
            ", ".join(key).replace("a sorted particle", "sorted"): case
            for key, case in self.exact.items()
        }
        scatter = {
            name.replace(" ", " bins, "): [case.ours, atomic_add(case), of_pytorch(case)]
            for name, case in self.scatter.items()
        }
        return {
            "store_add.svg": draw(
                "Adding floats in a kernel",
                ["store_add, checked", "atomicAdd"],
                pairs(self.store_add),
            ),
            "exact.svg": draw(
                "Exact sums in a kernel", ["exact_span", "atomicAdd, not exact"], pairs(exact)
            ),
            "scatter.svg": draw(
                "Scatter-add of 2^26 floats",
                ["scatter_add, default call", "atomicAdd", "the best of PyTorch"],
                scatter,
            ),
        }
