"""The console's live view, in a real Chromium on loopback."""

import time

from benchmarks.bench import SIZE, Bench
from benchmarks.timing import Result
from harness import PlainApp, wait_until
from harness.console import Console, ConsolePage
from harness.processes import cpu_seconds, group_members

MOST_DELAY_MS = 100
MOST_STILL_PERCENT = 2
STILL_SECONDS = 20
CHANGES = {"a line of text": (0, 0, 600, 20), "all of 1080p": (0, 0, *SIZE)}
# The time of the first of the browser's frames that has the colour.
AWAIT_COLOUR = """window.shownAt = new Promise((resolve) => {
  const context = document.querySelector("#screen canvas").getContext("2d");
  context.drawImage = (...given) => {
    CanvasRenderingContext2D.prototype.drawImage.apply(context, given);
    if (context.getImageData(5, 5, 1, 1).data[2] === %d)
      requestAnimationFrame(() => resolve(performance.timeOrigin + performance.now()));
  };
}), 0"""


def delay_ms(page: ConsolePage, app: PlainApp, area: tuple[int, ...], blue: int) -> float:
    time.sleep(0.1)
    page.ask(AWAIT_COLOUR % blue)
    start = time.time() * 1000
    app.paint(area, blue)
    shown = page.call("Runtime.evaluate", expression="shownAt", awaitPromise=True)
    return float(shown["result"]["value"] - start)


def report(bench: Bench) -> list[str]:
    """Prints its figures, and returns what was missed."""
    misses = []
    with (
        PlainApp(bench.desktop) as app,
        Console.of(bench.server) as console,
        ConsolePage(bench.desktop) as page,
    ):
        bench.fill_screen(app.id)
        page.visit(console.link)
        wait_until(lambda: page.shown("#screen canvas"), "the picture")
        print("\n| From a change in the app to the console's page | Median | p99 |\n|---|---|---|")
        for name, area in CHANGES.items():
            times = Result([delay_ms(page, app, area, n % 200) for n in range(bench.rounds)])
            print(f"| {name} | {times.median_ms:.0f} ms | {times.p99_ms:.0f} ms |")
            if times.p99_ms > MOST_DELAY_MS:
                misses.append(f"the console, {name}: over {MOST_DELAY_MS} ms")

        time.sleep(5)
        parts = {
            "the console": [console.process.pid],
            "the server": list(bench.server.pids().values()),
            "the browser": list(group_members(page.pid)),
        }
        before = {name: cpu_seconds(pids) for name, pids in parts.items()}
        time.sleep(STILL_SECONDS)
        used = {
            name: 100 * (cpu_seconds(pids) - before[name]) / STILL_SECONDS
            for name, pids in parts.items()
        }
    print("\nA still view, in % of a core:", ", ".join(f"{k} {v:.2f}" for k, v in used.items()))
    if sum(used.values()) >= MOST_STILL_PERCENT:
        misses.append(f"a still console: {MOST_STILL_PERCENT}% of a core or more")
    return misses
