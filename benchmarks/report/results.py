"""One run of all the benchmarks, read from Meson's log of it."""

import json
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Case:
    """One workload: our milliseconds, and each peer's."""

    benchmark: str
    name: str
    ours: float
    peers: dict[str, float] = field(default_factory=dict)

    @property
    def best_peer(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def speedup(self) -> float:
        return self.peers[self.best_peer] / self.ours


class Run:
    def __init__(self, log: Path) -> None:
        self.machines: dict[str, str] = {}  # what each benchmark says that it ran on
        self.tables: dict[str, str] = {}
        self.cases: dict[tuple[str, str], Case] = {}
        for result in map(json.loads, log.read_text().splitlines()):
            name = result["name"].split(":")[-1].strip()
            if result["result"] != "OK":
                raise SystemExit(f"{name} ended as {result['result']}, so the manual is unchanged")
            if not name.endswith("-hip"):
                self.add(name.removesuffix("-cuda"), result["stdout"], result.get("stderr", ""))

    def add(self, benchmark: str, output: str, records: str) -> None:
        machine, tables = output.split("\n", 1)
        self.machines[benchmark] = machine.split(". ")[0].removesuffix(".")
        self.tables[benchmark] = tables.strip()
        for record in records.splitlines():
            if record.startswith("case\t"):
                _, name, ours, peer, theirs = record.split("\t")
                case = self.cases.setdefault((benchmark, name), Case(benchmark, name, float(ours)))
                case.peers[peer] = float(theirs)
