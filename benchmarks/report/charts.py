"""Draws the times of some cases as an SVG of bars, on a logarithmic scale."""

import math
from html import escape

COLOURS = ["#1f6feb", "#d1242f", "#d4880f"]
LEFT, WIDTH, TOP, BAR = 200, 480, 62, 11


def label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'


def draw(title: str, series: list[str], rows: dict[str, list[float]]) -> str:
    """A row has the milliseconds of each series."""
    every = [time for times in rows.values() for time in times]
    least, most = 10 ** math.floor(math.log10(min(every) / 1.5)), max(every)
    band = BAR * len(series) + 10
    bottom = TOP + band * len(rows)

    def x_of(time: float) -> float:
        return round(LEFT + WIDTH * math.log(time / least) / math.log(most / least), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        label(16, 22, f"{title}: milliseconds, log scale", 'font-size="15"'),
    ]
    for i, name in enumerate(series):
        parts.append(label(LEFT + 170 * i, 46, "■ " + name, f'fill="{COLOURS[i]}"'))
    for power in range(round(math.log10(least)), math.floor(math.log10(most)) + 1):
        tick = 10.0**power
        parts.append(f'<path d="M{x_of(tick)} {TOP - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(label(x_of(tick), bottom + 16, f"{tick:g}", 'text-anchor="middle"'))
    for i, (name, times) in enumerate(rows.items()):
        top = TOP + band * i
        parts.append(label(LEFT - 8, top + band // 2 - 1, name, 'text-anchor="end"'))
        for j, time in enumerate(times):
            end, y = x_of(time), top + BAR * j
            parts.append(f'<path d="M{LEFT} {y}H{end}v{BAR - 1}H{LEFT}z" fill="{COLOURS[j]}"/>')
            parts.append(label(end + 4, y + BAR - 2, f"{time:.3g}", 'font-size="10"'))
    return "\n".join([*parts, "</svg>\n"])
