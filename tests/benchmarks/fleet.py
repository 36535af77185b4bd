"""What one, four and eight desktops do and cost, behind the chart's proxy."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.acting import PATCH, POINT
from benchmarks.observing import WORDS
from harness import Desktop, PlainApp, actions, pb
from harness.fleet import Fleet, Pod
from harness.processes import cpu_seconds, group_members, memory_mb

SECONDS = 8
HEADER = "| Desktops | Steps a second | CPU a step | Idle CPU, each | PSS, each | Private, each |"


def work(fleet: Fleet, pod: Pod, app: PlainApp) -> int:
    """Each step is a click that repaints a patch, the settling, and a new 1080p PNG."""
    client = fleet.client(pod.name)
    observation = client.observe(app, pb.OBSERVE_MODE_PIXELS)
    end, steps = time.monotonic() + SECONDS, 0
    while time.monotonic() < end:
        place = 600 + steps % 8 * 150, steps // 8 % 10 * 100
        app.on_click("paint", window=app.id, rect=(*place, *PATCH), colour=steps + 1)
        request = pb.ActRequest(
            observation_id=observation.id,
            actions=[actions.click(*POINT)],
            refresh={"mode": pb.OBSERVE_MODE_PIXELS},
        )
        result = client.stub.Act(request, metadata=client.metadata, timeout=60).result
        assert result.outcome == pb.OUTCOME_COMPLETED, result.message
        assert result.observation.image.data != observation.image.data, "the image is stale"
        observation, steps = result.observation, steps + 1
    assert len(app.clicks()) == steps
    return steps


def measure(host: Desktop, count: int) -> str:
    with Fleet(host, count) as fleet:
        apps = [PlainApp(pod, rect=(0, 0, *host.size)) for pod in fleet.pods]
        for app in apps:
            for line in range(10, 70, 2):
                app.label(20, line * 15, WORDS)
        pids = [pid for pod in fleet.pods for pid in group_members(pod.process.pid)]
        at_start = cpu_seconds(pids)
        with ThreadPoolExecutor(count) as pool:
            steps = sum(pool.map(work, [fleet] * count, fleet.pods, apps))
        after_work = cpu_seconds(pids)
        time.sleep(SECONDS)
        idle = (cpu_seconds(pids) - after_work) / SECONDS / count
        pss, private = (
            sum(memory_mb(pid, kind) for pid in pids) / count for kind in ("Pss", "Private_Dirty")
        )
        for app in apps:
            app.quit()
    step_ms = (after_work - at_start) / steps * 1000
    cells = count, f"{steps / SECONDS:.0f}", f"{step_ms:.1f} ms", f"{idle:.1%}"
    return f"| {' | '.join(map(str, cells))} | {pss:.0f} MB | {private:.0f} MB |"


def table(host: Desktop) -> Iterator[str]:
    yield HEADER
    yield "|---" * 6 + "|"
    for count in (1, 4, 8):
        yield measure(host, count)
