"""The chart's own proxy configuration, in front of eight real desktops."""

import io
import json
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import PIL.Image
import pytest

from harness import BIN, PlainApp, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.actions import click, wait
from harness.fleet import Fleet
from harness.receipts import open_receipt
from harness.waiting import PATIENCE

pytestmark = pytest.mark.conda

NAMES = [f"desk-{index}" for index in range(8)]


@pytest.fixture(scope="module")
def fleet(desktop):
    with Fleet(desktop, len(NAMES), "desktop.screen=800x600") as fleet:
        yield fleet


@pytest.fixture
def apps(fleet):
    with ThreadPoolExecutor(len(NAMES)) as pool:
        apps = list(pool.map(lambda pod: PlainApp(pod, title=pod.name), fleet.pods))
    yield dict(zip(NAMES, apps, strict=True))
    for app in apps:
        app.quit()


def watch(client, app):
    request = pb.StreamFramesRequest(window={"id": app.id}, format=pb.FRAME_FORMAT_PNG)
    return client.stub.StreamFrames(request, metadata=client.metadata, timeout=4 * PATIENCE)


def await_colour(frames, blue):
    for message in frames:
        image = PIL.Image.open(io.BytesIO(message.frame.patches[0].data)).convert("RGB")
        if image.getpixel((5, 5)) == (0, 0, blue):
            return
    raise AssertionError("the stream ended")


def test_an_orchestrator_lists_the_desktops_and_works_on_all_at_once(fleet, apps):
    names = list(fleet.client().call("ListDesktops").names)
    assert names == NAMES
    together = threading.Barrier(len(names))

    def work(name):
        client, app, blue = fleet.client(name), apps[name], 10 + names.index(name)
        about = client.call("GetDesktop")
        assert [window.title for window in client.windows()] == [name]
        frames = watch(client, app)
        next(frames)
        app.on_click("paint", window=app.id, rect=(0, 0, 20, 20), colour=blue)
        together.wait(PATIENCE)
        result = assert_completed(client.act(client.observe(app), click(blue, 50)))
        await_colour(frames, blue)
        frames.cancel()
        assert app.clicks() == [(blue, 50, 1)]
        signed = open_receipt(result.receipt, about.public_keys[0].pem)
        assert (signed["caller"], signed["desktopId"]) == ("orchestrator", about.desktop_id)
        return about.desktop_id

    with ThreadPoolExecutor(len(names)) as pool:
        assert len(set(pool.map(work, names))) == len(names)


def test_callers_keep_their_own_identity_behind_the_proxy(fleet, apps):
    app = apps["desk-2"]
    seen = fleet.client("desk-2").observe(app)
    other = fleet.client("desk-2", fleet.authorize("other"))
    assert_refused(other.act(seen, click(1, 1)), pb.REASON_LEASE_UNKNOWN)
    other.metadata = other.metadata[1:]
    assert rpc_error(other.windows).code() == grpc.StatusCode.UNAUTHENTICATED
    assert app.events() == []


def test_a_wrong_or_missing_name_gets_the_right_ones(fleet):
    unknown = rpc_error(fleet.client("desk-8").windows)
    assert (unknown.code(), unknown.reason) == (grpc.StatusCode.NOT_FOUND, "DESKTOP_NOT_FOUND")
    assert 'no desktop "desk-8"; the fleet has desk-0, desk-1' in unknown.details()
    unnamed = rpc_error(fleet.client().windows)
    assert unnamed.reason == "DESKTOP_NOT_NAMED"
    assert "backseat-desktop" in unnamed.details()


def test_the_command_line_lists_the_fleet_and_picks_a_desktop(desktop, fleet, apps):
    def cli(*words):
        return desktop.run(BIN / "backseat", *words, "--settings", fleet.settings_file)

    assert cli("desktops").split() == NAMES
    listed = json.loads(cli("windows", "--desktop", "desk-5", "--json"))
    assert [window["title"] for window in listed["windows"]] == ["desk-5"]


def test_the_charts_probes_pass(fleet):
    pod = fleet.pods[0]
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert pod.cli(*pod.container[probe]["exec"]["command"][1:]).returncode == 0


def test_one_desktop_is_killed_and_no_other_loses_anything(fleet, apps):
    victim, *others = fleet.pods
    client = fleet.client(victim.name)
    seen = client.observe(apps[victim.name])
    first = assert_completed(client.act(seen, click(7, 7), request_id="once"))
    over = threading.Event()
    steps = dict.fromkeys((pod.name for pod in others), 0)

    def work(name):
        client, app = fleet.client(name), apps[name]
        frames, observation = watch(client, app), client.observe(app)
        while not over.is_set():
            observation = assert_completed(client.act(observation, click(30, 30))).observation
            steps[name] += 1
        app.paint((0, 0, 20, 20), 99)
        await_colour(frames, 99)
        frames.cancel()
        assert len(app.clicks()) == steps[name]

    def await_progress():
        before = dict(steps)
        wait_until(lambda: all(steps[name] > before[name] for name in steps), "more steps")

    with ThreadPoolExecutor(len(others)) as pool:
        working = pool.map(work, list(steps))
        try:
            await_progress()
            victim.kill()
            wait_until(lambda: rpc_error(client.windows).reason == "DESKTOP_UNAVAILABLE")
            down = rpc_error(client.act, seen, click(7, 7), request_id="once")
            assert down.code() == grpc.StatusCode.UNAVAILABLE
            assert "desk-0 is down" in down.details()
            victim.start()
            fleet.await_route(victim)
            await_progress()
        finally:
            over.set()
        list(working)
    replay = client.start_act(seen, click(7, 7), request_id="once").result()
    assert replay.replayed
    assert replay.result == first


def test_calls_to_a_frozen_desktop_end_and_a_retry_gets_the_one_result(fleet, apps):
    pod, app = fleet.pods[1], apps["desk-1"]
    client = fleet.client(pod.name)
    seen, steps = client.observe(app), [click(7, 7), wait(2)]
    frames = watch(client, app)
    next(frames)
    running = client.start_act(seen, *steps, request_id="frozen")
    wait_until(app.clicks, "the click")
    coordinator = pod.pids()["coordinator"]
    os.kill(coordinator, signal.SIGSTOP)
    try:
        assert running.exception(PATIENCE).code() == grpc.StatusCode.UNAVAILABLE
        assert rpc_error(list, frames).code() != grpc.StatusCode.DEADLINE_EXCEEDED
        assert rpc_error(client.windows).reason == "DESKTOP_UNAVAILABLE"
    finally:
        os.kill(coordinator, signal.SIGCONT)
    fleet.await_route(pod)
    retried = client.start_act(seen, *steps, request_id="frozen").result()
    assert retried.replayed
    assert app.clicks() == [(7, 7, 1)]


def test_a_desktop_that_stops_answers_its_running_action(fleet):
    pod = fleet.pods[3]
    client, app = fleet.client(pod.name), PlainApp(pod)
    # Longer than the proxy takes to give up on a desktop.
    running = client.start_act(client.observe(app), click(1, 1), wait(8), click(2, 2))
    wait_until(app.clicks, "the first click")
    pod.process.terminate()
    result = assert_completed(running.result().result)
    assert len(result.steps) == 3
    assert pod.process.wait(PATIENCE) == 0
    pod.start()
    fleet.await_route(pod)


def test_a_pods_apps_read_none_of_its_secrets(fleet):
    pod = fleet.pods[0]
    credentials = fleet.mounted("/etc/backseat/credentials")
    for file in (pod.state_dir / "keys/signing.key", f"{credentials}/server.key"):
        assert "Permission denied" in pod.cli("run", "cat", file).stderr
