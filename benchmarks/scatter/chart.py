"""Draws the f32 add table of run.py's output as an SVG: chart.py docs/performance.md > chart.svg"""

import math
import sys
from html import escape
from pathlib import Path

SERIES = {
    "atomspan": "#1f6feb",
    "plain kernel": "#d1242f",
    "`index_add_`": "#d4880f",
    "`bincount`": "#8250df",
}
FLOOR = "read the inputs"
LEFT, WIDTH, TOP, BAR = 110, 560, 64, 9
BAND = BAR * len(SERIES) + 12
LEAST, MOST = 0.05, 200.0


def read_table(text: str) -> list[dict[str, str]]:
    lines = text.split("### f32 add\n", 1)[1].strip().split("\n\n")[0].splitlines()
    head, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return [dict(zip(head, row, strict=True)) for row in rows]


def x_of(milliseconds: float) -> float:
    return round(LEFT + WIDTH * math.log(milliseconds / LEAST) / math.log(MOST / LEAST), 1)


def label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'


def draw(rows: list[dict[str, str]]) -> list[str]:
    bottom = TOP + BAND * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        label(LEFT, 20, "Scatter-add of 2^26 floats: milliseconds, log scale", 'font-size="15"'),
        label(LEFT + 110 * len(SERIES), 44, "┆ " + FLOOR),
    ]
    for i, (name, colour) in enumerate(SERIES.items()):
        legend = {"atomspan": "atomspan, exact", "plain kernel": "atomicAdd"}.get(
            name, name.strip("`")
        )
        parts.append(label(LEFT + 110 * i, 44, "■ " + legend, f'fill="{colour}"'))
    for tick in (0.1, 1, 10, 100):
        parts.append(f'<path d="M{x_of(tick)} {TOP - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(label(x_of(tick), bottom + 16, str(tick), 'text-anchor="middle"'))
    for i, row in enumerate(rows):
        top = TOP + BAND * i
        parts.append(label(LEFT - 8, top + 22, row["Keys"].split(":")[0], 'text-anchor="end"'))
        for j, (name, colour) in enumerate(SERIES.items()):
            if name in row:
                end, y = x_of(float(row[name])), top + BAR * j
                parts.append(f'<path d="M{LEFT} {y}H{end}v{BAR - 1}H{LEFT}z" fill="{colour}"/>')
                parts.append(label(end + 4, y + BAR - 1, row[name], 'font-size="9"'))
        floor = f"M{x_of(float(row[FLOOR]))} {top - 4}v{BAND}"
        parts.append(f'<path d="{floor}" stroke="black" stroke-dasharray="2"/>')
    return [*parts, "</svg>"]


if __name__ == "__main__":
    print(*draw(read_table(Path(sys.argv[1]).read_text())), sep="\n")
