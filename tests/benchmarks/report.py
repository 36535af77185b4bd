"""Runs the benchmarks, prints them as Markdown, and fails if a required figure is missed."""

import argparse
import os
import sys
import traceback
from pathlib import Path

from benchmarks import (
    acting,
    chart,
    fleet,
    observing,
    proxying,
    scaling,
    stopping,
    streaming,
    watching,
)
from benchmarks.bench import SIZE, Bench
from benchmarks.timing import Result, Row
from harness import Desktop, Server

MAX_MEMORY_MB = 100
GROUPS = {
    "list": observing.listing,
    "widgets": observing.widgets,
    "text": observing.text_page,
    "tree": observing.large_tree,
    "send": acting.sending,
    "edit": acting.editing,
    "step": acting.stepping,
    "stop": stopping.halting,
    "start": acting.starting,
}


def describe(result: Result | None) -> str:
    if result is None:
        return ""
    size = f", {result.size / 1000:.0f} KB" if result.size else ""
    return f"{result.median_ms:.1f} ms{size}"


def format_row(row: Row) -> str:
    ratios = (f"{row.speedup:.1f}×", f"{row.target}×") if row.speedup else ("", "")
    others = map(describe, (row.cua, row.tools, row.floor))
    cells = row.work, describe(row.ours), f"{row.ours.p99_ms:.1f} ms", *others, *ratios
    return f"| {' | '.join(cells)} |"


def run(bench: Bench, groups: list[str], chart_path: Path) -> list[str]:
    """Returns what was missed."""
    misses, rows = [], []
    print("| Work | Backseat | Its p99 | cua-driver | xdotool, scrot | Floor | Speed-up | Target |")
    print("|---" * 8 + "|")
    for name, group in GROUPS.items():
        try:
            for row in group(bench) if name in groups else ():
                print(format_row(row), flush=True)
                rows.append(row)
                misses += [f"{row.work}: {miss}" for miss in row.misses()]
        except AssertionError:
            misses.append(f"{name}: the work was not done\n{traceback.format_exc()}")
    if any(row.speedup for row in rows):
        chart.draw(rows, chart_path)
    if "memory" in groups:
        sizes = acting.memory_after_steps(bench)
        parts = ", ".join(f"{name} {size:.0f}" for name, size in sizes.items())
        total = sum(sizes.values())
        print(f"\nMemory after {bench.steps:,} steps: {total:.0f} MB PSS ({parts}).")
        if total >= MAX_MEMORY_MB:
            misses.append(f"memory: {MAX_MEMORY_MB} MB or more")
    if "stream" in groups:
        misses += streaming.report(bench)
    if "scale" in groups:
        print("", *scaling.table(bench), sep="\n")
    if "fleet" in groups:
        print("", *fleet.table(bench.desktop), sep="\n")
    if "wayland" in groups:
        misses += proxying.report(bench)
    if "console" in groups:
        misses += watching.report(bench)
    return misses


def main() -> int:
    known = [*GROUPS, "memory", "stream", "scale", "fleet", "wayland", "console"]
    parser = argparse.ArgumentParser(prog="tests/benchmarks/run", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(known)}")
    parser.add_argument("--rounds", type=int, default=21, help="timed runs of each operation")
    parser.add_argument("--steps", type=int, default=1000, help="steps before memory is measured")
    parser.add_argument("--chart", type=Path, default="build/performance.png", help="to draw")
    options = parser.parse_args()
    if not set(options.groups) <= set(known) or options.rounds < 1 or options.steps < 1:
        parser.error(f"the groups are {', '.join(known)}, and the counts at least 1")

    print(f"{os.cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f} at the start.\n")
    with Desktop(size=SIZE) as desktop, Server(desktop) as server:
        bench = Bench(desktop, server, options.rounds, options.steps)
        misses = run(bench, options.groups or known, options.chart)
    for miss in misses:
        print(f"Missed: {miss}", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
