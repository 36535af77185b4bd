"""A long run leaves the services as it found them."""

import itertools
import os

import pytest
from Xlib.ext import res

from harness import Desktop, PlainApp, Server, assert_completed, pb
from harness.actions import click, type_text
from harness.processes import memory_mb

KEPT_MB = 8


def usage(server):
    x, pids = server.desktop.x, server.pids().values()
    clients = x.res_query_client_ids([{"client": 0, "mask": res.LocalClientPIDMask}]).ids
    ours = [each.spec.client for each in clients if each.value[0] in pids]
    memory = {name: memory_mb(pid, "Anonymous") for name, pid in server.pids().items()}
    return {
        "MB": sum(memory.values()),
        **{f"MB of {name}": size for name, size in memory.items()},
        "descriptors": sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids),
        "threads": sum(len(os.listdir(f"/proc/{pid}/task")) for pid in pids),
        "X resources": sum(t.count for c in ours for t in x.res_query_client_resources(c).types),
    }


@pytest.mark.long
def test_a_hundred_thousand_steps_leave_nothing_behind():
    with Desktop() as desktop, Server(desktop, f"--keep-content-mb={KEPT_MB}") as server:
        client, pids, numbers = server.client(), server.pids(), itertools.count()

        def work(apps):
            """Each app gets 1,000 steps: a new picture, its observation, and an action."""
            for _ in range(apps):
                with PlainApp(desktop, rect=(0, 0, 200, 100)) as app:
                    for step in itertools.islice(numbers, 1000):
                        app.label(100, 80, str(step))
                        look = pb.ObserveRequest(window={"id": app.id}, mode=pb.OBSERVE_MODE_FOCUS)
                        request = pb.ActRequest(
                            observation_id=client.stub.Observe(look).observation.id,
                            actions=[click(5, 5), type_text("a")],
                            refresh={"skip": step % 100 != 0},
                        )
                        assert_completed(client.stub.Act(request).result)
                    assert (len(app.clicks()), app.text()) == (1000, "a" * 1000)
            return usage(server)

        early, late = work(10), work(90)
        content = sum(file.stat().st_size for file in server.state_dir.glob("content/*"))
        journal = (server.state_dir / "journal.sqlite").stat().st_size
        print(f"\nAfter 10,000: {early}\nAfter 100,000: {late}\n{content=} {journal=}")
        assert server.pids() == pids
        assert all(late[name] <= early[name] + 8 for name in early)
        assert content <= 1.1 * (KEPT_MB << 20)
        assert "a chain of 100000" in server.cli("verify", "--journal", timeout=600).stdout
