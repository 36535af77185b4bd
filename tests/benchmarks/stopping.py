"""How long input goes on after a call to Stop."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.bench import Bench
from benchmarks.timing import Result, Row
from harness import PlainApp, actions, pb, wait_until

TARGET_MS = 50
BATCHES = {
    "a text": [actions.type_text("abcdefghij" * 10_000)],
    "a drag": [actions.drag(*[(10 + i % 500, 10 + i // 50) for i in range(10_000)])],
    "a wait, a button down": [actions.button_down(10, 10), actions.wait(60)],
}


def stop_once(bench: Bench, app: PlainApp, batch: list[Any]) -> float:
    """Milliseconds from the call until the app has read its last event, releases too."""
    app.clear()
    seen = bench.observe(app.id, pb.OBSERVE_MODE_FOCUS)
    call = bench.client.start_act(seen, *batch, refresh={"skip": True})
    wait_until(lambda: app.events("key_press", "button_press"), "the input to begin")
    start = time.monotonic()
    bench.client.stub.Stop(pb.StopRequest(), timeout=60)
    result = call.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_STOPPED)
    bench.client.call("Resume")
    last = app.events()[-1]
    assert last.kind in ("key_release", "button_release"), "something is still down"
    return max(0.0, float(last.read_at - start) * 1000)


def halting(bench: Bench) -> Iterator[Row]:
    with PlainApp(bench.desktop) as app:
        for name, batch in BATCHES.items():
            times = [stop_once(bench, app, batch) for _ in range(bench.rounds + 1)][1:]
            yield Row(f"Stop to last event, in {name}", Result(times), most_ms=TARGET_MS)
