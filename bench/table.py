"""The results as tables in Markdown."""

import statistics
from dataclasses import dataclass

from bench.catalog import GROUPS, Workload
from bench.measure import Result

OPENMP = "OpenMP"


@dataclass
class Row:
    workload: Workload
    results: list[Result]
    openmp: Result | None

    @property
    def ratio(self) -> float | None:
        """The best time among the other platforms, over that of the first."""
        own, *others = (result.seconds for result in self.results)
        best = min(filter(None, others), default=None)
        return best / own if best and own else None

    @property
    def openmp_ratio(self) -> float | None:
        """OpenMP's time over that of the first platform."""
        own = self.results[0].seconds
        return self.openmp.seconds / own if self.openmp and self.openmp.seconds and own else None


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.0f} µs"


def outcome(result: Result) -> str:
    return duration(result.seconds) if result.seconds else "FAILED" if result.failure else "-"


def rate(result: Result) -> tuple[float, str]:
    if not result.seconds:
        return 0, ""
    return result.work / result.seconds / 1e9, result.unit


def bounds(rows: list[Row]) -> dict[str, float]:
    """Returns, for each unit, the best rate that any platform reached on the workloads for it. Among streams that is the fused kernel's."""
    rates = sorted(rate(result) for row in rows if row.workload.group in ("bounds", "streams") for result in row.results)
    return {unit: value for value, unit in rates}


def share(result: Result, best: dict[str, float]) -> str:
    value, unit = rate(result)
    if not value:
        return ""
    return f"{value:.{1 if value >= 1 else 2}f} {unit}" + (f", {value / best[unit]:.0%} of the bound" if unit in best else "")


def markdown(lines: list[list[str]]) -> str:
    """Leaves out the columns that have only a heading."""
    columns = [column for column in zip(*lines) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    text = ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in zip(*columns)]
    text.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return "\n".join(text)


def ratio_text(ratio: float | None) -> str:
    return f"{ratio:.2f}" if ratio else ""


def mean_text(ratios: list[float | None]) -> str:
    known = [ratio for ratio in ratios if ratio]
    return f"**{statistics.geometric_mean(known):.2f}**" if len(known) > 1 else ""


def tables(labels: list[str], rows: list[Row]) -> str:
    best = bounds(rows)
    sections = []
    for group, heading in GROUPS.items():
        members = [row for row in rows if row.workload.group == group]
        if not members:
            continue
        lines = [["workload", *labels, "ratio", OPENMP, f"ratio to {OPENMP}", f"rate of {labels[0]}"]]
        for row in members:
            openmp = [row.openmp.lacks or outcome(row.openmp), ratio_text(row.openmp_ratio)] if row.openmp else ["", ""]
            lines.append([row.workload.title, *map(outcome, row.results), ratio_text(row.ratio), *openmp, share(row.results[0], best)])
        mean, openmp_mean = mean_text([row.ratio for row in members]), mean_text([row.openmp_ratio for row in members])
        if mean or openmp_mean:
            lines.append(["**geometric mean**", *("" for _ in labels), mean, "", openmp_mean, ""])
        sections.append(f"## {heading}\n\n{markdown(lines)}")
    return "\n\n".join(sections)


def note(label: str, results: dict[str, Result]) -> list[str]:
    """Says what a platform is, what it lacks and where it failed, from its result for each workload."""
    facts = dict.fromkeys(filter(None, [*(result.about for result in results.values()), *(result.lacks for result in results.values())]))
    failures = [f"  - failed on {name}: {result.failure}" for name, result in results.items() if result.failure]
    return [f"- {label}: {'; '.join(facts) or 'ran nothing'}", *failures]


def notes(labels: list[str], rows: list[Row]) -> str:
    lines = []
    for index, label in enumerate(labels):
        lines += note(label, {row.workload.name: row.results[index] for row in rows})
    if openmp := {row.workload.name: row.openmp for row in rows if row.openmp}:
        lines += note(OPENMP, openmp)
    return "\n".join(lines)
