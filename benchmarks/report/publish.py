"""Rewrites the manual's figures from Meson's log of all the benchmarks: publish.py LOG

In a page, it fills whatever lies between `<!-- name -->` and `<!-- end -->`.
"""

import re
import sys
from pathlib import Path

import losses
from headlines import Headlines
from results import Run

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", "docs/performance.md"]
BLOCK = re.compile(r"(<!-- (?!end)([^\n]*?) -->\n).*?(<!-- end -->)", re.S)


def filled(page: str, blocks: dict[str, str]) -> str:
    return BLOCK.sub(lambda found: f"{found[1]}\n{blocks[found[2]]}\n\n{found[3]}", page)


def files_from(run: Run) -> dict[str, str]:
    headlines = Headlines(run)
    machine = ", ".join(run.machines[name] for name in ("scatter", "compile-time", "scatter-host"))
    blocks = {
        **run.tables,
        **headlines.sentences(),
        "machine": f"This one had: {machine}.",
        "summary": headlines.summary(),
        "losses": losses.table(run.cases.values()),
    }
    return {
        **{name: filled((ROOT / name).read_text(), blocks) for name in PAGES},
        **{f"docs/{name}": chart for name, chart in headlines.charts().items()},
        "docs/losses.csv": losses.full_list(run.cases.values()),
    }


if __name__ == "__main__":
    for name, text in files_from(Run(Path(sys.argv[1]))).items():
        (ROOT / name).write_text(text)
        print("wrote", name)
