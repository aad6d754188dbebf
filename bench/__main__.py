"""The command line."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from bench import catalog
from bench.chart import chart
from bench.measure import Platform, measure
from bench.table import Row, notes, tables

VENDORS = Path("/etc/OpenCL/vendors")


def find_platforms(named: list[str]) -> list[Platform]:
    platforms = []
    uses: Counter[str] = Counter()
    for entry in named or [f"Brood={catalog.ROOT / 'build/brood.icd'}", *map(str, sorted(VENDORS.glob("*.icd")))]:
        label, _, path = entry.partition("=") if "=" in entry and not Path(entry).is_file() else (Path(entry).stem, "", entry)
        if not path.endswith(".icd") or not Path(path).is_file():
            raise ValueError(f"{path} is not an .icd file; make writes Brood's, and installed platforms have theirs in {VENDORS}")
        uses[label] += 1
        platforms.append(Platform(label if uses[label] == 1 else f"{label} {uses[label]}", Path(path).absolute()))
    return platforms


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench",
        description="Measures OpenCL platforms side by side, and checks every result. Times are medians. "
        "A ratio is the best time among the other platforms over that of the first. "
        "Child launches are also run as OpenMP tasks, built by $CC or cc, which have a ratio of their own. The status is 1 if the first failed.",
    )
    parser.add_argument("platforms", nargs="*", metavar="[LABEL=]FILE.icd", help="default: this build, and those that are installed")
    parser.add_argument("--only", default="", metavar="NAME,...", help=f"workloads, or groups: {', '.join(catalog.GROUPS)}")
    parser.add_argument("--rounds", type=int, default=15, help="how many turns each platform has (default: %(default)s)")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu", help="default: %(default)s")
    parser.add_argument("--chart", type=Path, default=catalog.ROOT / "build/bench.svg", metavar="FILE.svg", help="default: build/bench.svg")
    return parser


def progress(words: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{words}", end="", file=sys.stderr, flush=True)


def main() -> int:
    parser = command_line()
    options = parser.parse_args()
    try:
        platforms = find_platforms(options.platforms)
        workloads = catalog.select(options.only.split(",") if options.only else [])
    except ValueError as error:
        parser.error(str(error))
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if not options.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {options.chart.parent}")

    rows = []
    for number, workload in enumerate(workloads, 1):
        progress(f"{number} of {len(workloads)}: {workload.name}")
        rows.append(Row(workload, *measure(workload, platforms, options.device, options.rounds)))
    progress("")
    labels = [platform.label for platform in platforms]
    print(f"{notes(labels, rows)}\n\n{tables(labels, rows)}")
    options.chart.write_text(chart(labels, rows), encoding="utf-8")
    print(f"\nThe chart is {options.chart}.")
    return int(any(row.results[0].failure for row in rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
