"""Whatever dies, no action runs twice and every answer stays true."""

import contextlib
import os
import resource
import signal
import sqlite3

import grpc
import pytest

from harness import Server, assert_completed, assert_refused, pb, picture, rpc_error, wait_until
from harness.actions import click, duration, wait
from harness.waiting import PATIENCE


@pytest.fixture
def server(desktop):
    with Server(desktop) as server:
        yield server


def kill_and_await_restart(server, client, service):
    old = server.pids()[service]
    os.kill(old, signal.SIGKILL)
    wait_until(lambda: server.pids().get(service, old) != old, f"a new {service}")

    def answers():
        with contextlib.suppress(grpc.RpcError):
            return client.call("GetDesktop")

    wait_until(answers)


def test_after_kill_9_a_retry_gets_the_same_answer_with_its_image(server, client, app):
    app.on_click("paint", window=app.id, rect=(0, 0, 50, 50), colour=0x102030)
    desktop = client.call("GetDesktop")
    seen = client.observe(app)
    first = assert_completed(client.act(seen, click(10, 10), request_id="once"))
    server.restart()
    replay = client.start_act(seen, click(10, 10), request_id="once").result()
    assert replay.replayed
    assert replay.result == first
    assert picture(replay.result.observation).getpixel((5, 5)) == (0x10, 0x20, 0x30)
    assert_refused(client.act(seen, click(10, 10)), pb.REASON_LEASE_CONSUMED)
    assert_refused(client.act(first.observation, click(10, 10)), pb.REASON_LEASE_UNKNOWN)
    assert app.clicks() == [(10, 10, 1)]
    assert client.call("GetDesktop") == desktop
    assert server.cli("verify", "--journal").returncode == 0


@pytest.mark.parametrize("victim", ["coordinator", "input", "all"])
def test_a_batch_cut_by_a_crash_is_unknown_and_never_goes_on(server, client, app, victim):
    seen = client.observe(app)
    batch = click(1, 1), wait(60), click(2, 2)
    call = client.start_act(seen, *batch, request_id="cut")
    wait_until(app.clicks)
    if victim == "all":
        server.restart()
    else:
        kill_and_await_restart(server, client, victim)
    call.exception()
    replay = client.start_act(seen, *batch, request_id="cut").result()
    assert replay.replayed
    assert replay.result.outcome == pb.OUTCOME_UNKNOWN
    other = assert_refused(client.act(seen, *batch), pb.REASON_LEASE_CONSUMED)
    assert other.spent_by.outcome == pb.OUTCOME_UNKNOWN
    assert_completed(client.act(client.observe(app), click(3, 3)))
    assert app.clicks() == [(1, 1, 1), (3, 3, 1)]
    assert server.cli("verify", "--journal").returncode == 0


@pytest.mark.parametrize("service", ["capture", "input"])
def test_an_open_lease_outlives_a_service(server, client, app, service):
    seen = client.observe(app)
    os.kill(server.pids()[service], signal.SIGKILL)
    assert_completed(client.act(seen, click(4, 4)))
    assert app.clicks() == [(4, 4, 1)]


def test_no_lease_opens_while_a_frozen_input_service_could_type_on(server, client, app):
    batch = click(1, 1), wait(3), click(2, 2)
    call = client.start_act(client.observe(app), *batch, refresh={"skip": True})
    wait_until(app.clicks)
    frozen = server.pids()["input"]
    os.kill(frozen, signal.SIGSTOP)
    assert call.result().result.outcome == pb.OUTCOME_UNKNOWN
    assert client.observe(app, pb.OBSERVE_MODE_PIXELS, lease_ttl=duration(0)).image.data
    assert rpc_error(client.observe, app, pb.OBSERVE_MODE_PIXELS).reason == "SERVICE_LOST"
    os.kill(frozen, signal.SIGCONT)
    fresh = client.observe(app)
    app.clear()
    assert_completed(client.act(fresh, click(3, 3)))
    assert app.clicks() == [(3, 3, 1)]


def test_a_graceful_stop_stores_a_running_batch_as_partial(server, client, app):
    call = client.start_act(client.observe(app), click(1, 1), wait(60), request_id="stopped")
    wait_until(app.clicks)
    assert server.stop() == 0
    call.exception()
    server.start()
    assert client.call("GetAction", request_id="stopped").result.outcome == pb.OUTCOME_PARTIAL


def test_a_failed_refresh_leaves_the_outcome(client, app):
    window = app.open_window(title="Closes")
    window.on_click("close", window=window.id)
    result = assert_completed(client.act(client.observe(window), click(1, 1)))
    assert "closed" in result.refresh_error
    assert not result.HasField("observation")


def test_content_that_cannot_be_stored_refuses_before_anything_is_sent(server, client, app):
    seen = client.observe(app)
    content = server.state_dir / "content"
    content.rmdir()
    content.touch()
    assert_refused(client.act(seen, click(1, 1)), pb.REASON_STORAGE_FULL)
    assert app.events() == []
    content.unlink()
    content.mkdir()
    assert_completed(client.act(seen, click(1, 1)))


def test_a_journal_that_cannot_grow_sends_nothing_and_recovers(server, client, app):
    seen = client.observe(app)
    coordinator = server.pids()["coordinator"]
    _, hard = resource.prlimit(coordinator, resource.RLIMIT_FSIZE)
    resource.prlimit(coordinator, resource.RLIMIT_FSIZE, (1, hard))
    assert rpc_error(client.act, seen, click(1, 1), request_id="full").reason == "STORAGE_FULL"
    assert app.events() == []
    resource.prlimit(coordinator, resource.RLIMIT_FSIZE, (hard, hard))
    assert_completed(client.act(seen, click(1, 1), request_id="full"))
    assert server.cli("verify", "--journal").returncode == 0


def test_retention_removes_old_content_and_keeps_the_receipt(server, client, app):
    result = client.act(client.observe(app), click(1, 1), request_id="old")
    content = server.state_dir / "content"
    for file in content.iterdir():
        os.utime(file, (1e9, 1e9))
    server.restart()
    wait_until(lambda: not any(content.iterdir()), "retention")
    replay = client.call("GetAction", request_id="old").result
    assert replay.content_removed
    assert (replay.receipt, replay.observation.image.data) == (result.receipt, b"")
    assert server.cli("verify", "--journal").returncode == 0


def set_later_version(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("keys/signing.key", lambda path: path.write_text("not a key")),
        ("keys/signing.key", os.unlink),
        ("keys/secret", lambda path: path.write_text("")),
        ("journal.sqlite", lambda path: path.write_bytes(b"not a database" * 100)),
        ("journal.sqlite", os.unlink),
        ("journal.sqlite", set_later_version),
    ],
)
def test_damaged_state_is_named_and_never_replaced(desktop, server, name, damage):
    server.stop()
    path = server.state_dir / name
    damage(path)
    damaged = path.exists() and path.read_bytes()
    with (server.folder / "refusal").open("w+") as log:
        assert desktop.spawn(server.command(), stdout=log, stderr=log).wait(PATIENCE) != 0
        log.seek(0)
        assert name in log.read()
    assert (path.exists() and path.read_bytes()) == damaged
