"""The results as an SVG chart: a line for each workload, with each platform's time on a logarithmic axis."""

import math
from html import escape

from bench.catalog import GROUPS
from bench.measure import Result
from bench.table import OPENMP, Row, outcome

WIDTH, LINE = 1030, 20
RATIO_RIGHT, OPENMP_RATIO_RIGHT = 940, 1014
AXIS_LEFT, AXIS_RIGHT, TOP = 440, 880, 64
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" {attributes}>{escape(words)}</text>'


def dot(x: float, y: float, platform: int, tip: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y}" r="5" fill="{COLOURS[platform % len(COLOURS)]}"><title>{escape(tip)}</title></circle>'


class Axis:
    def __init__(self, times: list[float]) -> None:
        self.low = math.floor(math.log10(min(times, default=1)))
        self.high = math.floor(math.log10(max(times, default=1))) + 1

    def place(self, seconds: float) -> float:
        return AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * (math.log10(seconds) - self.low) / (self.high - self.low)

    def grid(self, bottom: int) -> list[str]:
        shapes = []
        for power in range(self.low, self.high + 1):
            x = self.place(10.0**power)
            shapes.append(f'<path d="M{x:.0f} {TOP - 8}V{bottom}" stroke="#ddd"/>')
            shapes.append(text(x, TOP - 18, f"{10.0 ** (power + 3):g} ms", 'text-anchor="middle" fill="#666"'))
        return shapes


def drawn(row: Row) -> list[Result]:
    return [*row.results, row.openmp] if row.openmp else row.results


def line(row: Row, labels: list[str], axis: Axis, y: int) -> list[str]:
    shapes = [text(24, y, row.workload.title), f'<path d="M{AXIS_LEFT} {y}H{AXIS_RIGHT}" stroke="#eee"/>']
    for index, result in reversed(list(enumerate(drawn(row)))):
        if result.seconds:
            shapes.append(dot(axis.place(result.seconds), y, index, f"{labels[index]}: {outcome(result)}"))
    for x, ratio in (RATIO_RIGHT, row.ratio), (OPENMP_RATIO_RIGHT, row.openmp_ratio):
        if ratio:
            shapes.append(text(x, y, f"{ratio:.2f}×", 'text-anchor="end"'))
    return shapes


def chart(labels: list[str], rows: list[Row]) -> str:
    axis = Axis([result.seconds for row in rows for result in drawn(row) if result.seconds])
    shapes = [text(12, 18, "Time of one run: further left is faster", 'font-weight="bold"')]
    if len(labels) > 1:
        shapes.append(text(RATIO_RIGHT, TOP - 18, "ratio", 'text-anchor="end" fill="#666"'))
    if any(row.openmp and row.openmp.seconds for row in rows):
        labels = [*labels, OPENMP]
        shapes.append(text(OPENMP_RATIO_RIGHT, TOP - 18, f"to {OPENMP}", 'text-anchor="end" fill="#666"'))
    x = AXIS_LEFT
    for index, label in enumerate(labels):
        shapes += [dot(x, 18, index, label), text(x + 10, 18, label)]
        x += 36 + 7 * len(label)
    y, group = TOP - LINE, ""
    for row in rows:
        if row.workload.group != group:
            y, group = y + LINE + 6, row.workload.group
            shapes.append(text(12, y, GROUPS[group], 'font-weight="bold"'))
        y += LINE
        shapes += line(row, labels, axis, y)
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + LINE}" font-family="sans-serif" font-size="12">'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *axis.grid(y + 10), *shapes, "</svg>\n"])
