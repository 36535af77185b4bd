"""The medians as bars."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.timing import Row

SERIES = {
    "ours": ("Backseat", "#1565c0"),
    "cua": ("cua-driver", "#ef8a3c"),
    "tools": ("xdotool, scrot", "#9e9e9e"),
}


def draw(rows: list[Row], path: Path) -> None:
    rows = [row for row in rows if row.speedup]
    figure = Figure(figsize=(9, 1 + 0.55 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for index, (field, (name, colour)) in enumerate(SERIES.items()):
        found = [(y, result) for y, row in enumerate(rows) if (result := getattr(row, field))]
        places = [y + (index - 1) * 0.28 for y, _ in found]
        medians = [result.median_ms for _, result in found]
        bars = axes.barh(places, medians, height=0.27, label=name, color=colour)
        labels = [f"{ms:,.{int(ms < 100)}f}" for ms in medians]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
    axes.set_yticks(range(len(rows)), [row.work for row in rows])
    axes.invert_yaxis()
    axes.set(xscale="log", xlabel="Median in milliseconds, on a log scale", xlim=(0.1, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)
