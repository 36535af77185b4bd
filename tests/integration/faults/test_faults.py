"""Faults around the server. Each gets a true answer, loses nothing, and is followed by service."""

import contextlib
import os
import signal
import sqlite3
from pathlib import Path

import grpc
import pytest

from harness import (
    Desktop,
    PlainApp,
    Server,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness.actions import click, duration, type_text, wait


def assert_serves(server, client):
    with PlainApp(server.desktop) as app:
        assert_completed(client.act(client.observe(app), click(9, 9), type_text("a")))
        assert (app.clicks(), app.text()) == ([(9, 9, 1)], "a")
    assert server.cli("verify", "--journal").returncode == 0


def act_with_pause(client, app, meanwhile):
    """Calls `meanwhile` between two clicks, in a pause of the batch."""
    call = client.start_act(client.observe(app), click(1, 1), wait(2), click(2, 2))
    wait_until(app.clicks)
    meanwhile()
    return call.result().result


@contextlib.contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (PlainApp.quit, pb.REASON_WINDOW_GONE),
        (lambda app: app.resize(300, 200), pb.REASON_WINDOW_MOVED),
    ],
    ids=["dies", "resizes"],
)
def test_a_batch_ends_where_its_app(server, client, app, fault, reason):
    def meanwhile():
        with frozen(server.pids()["input"]):
            fault(app)

    result = act_with_pause(client, app, meanwhile)
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, reason)
    if reason == pb.REASON_WINDOW_MOVED:
        assert app.clicks() == [(1, 1, 1)]
    assert_serves(server, client)


def test_another_app_that_gets_the_windows_id_gets_none_of_its_input():
    with Desktop(None) as desktop, Server(desktop) as server, contextlib.ExitStack() as stack:
        client, app = server.client(), PlainApp(desktop)
        heirs = []

        def replace():
            with frozen(server.pids()["input"]):
                app.quit()
                root = desktop.x.screen().root
                wait_until(lambda: app.id not in [each.id for each in root.query_tree().children])
                heirs.append(stack.enter_context(PlainApp(desktop)))

        result = act_with_pause(client, app, replace)
        assert heirs[0].id == app.id
        assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_WINDOW_GONE)
        assert heirs[0].events() == []
        assert not result.HasField("observation")
        assert_serves(server, client)


def test_a_clock_that_is_set_back_revives_no_lease_and_breaks_no_chain():
    with Desktop() as desktop, PlainApp(desktop) as app:
        offset = desktop.folder / "offset"
        offset.write_text("+0")
        [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
        env = {
            "LD_PRELOAD": str(library),
            "FAKETIME_TIMESTAMP_FILE": str(offset),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        # The library sets files' times back too, so retention would race with the last replay.
        with Server(desktop, "--keep-content-days=36500", env=env) as server:
            client = server.client()
            first = assert_completed(client.act(client.observe(app), click(1, 1), request_id="a"))
            brief = client.observe(app, lease_ttl=duration(0.2))
            (desktop.folder / "draft").write_text("-400d")
            (desktop.folder / "draft").replace(offset)

            def seconds_back():
                return brief.capture_time.seconds - client.observe(app).capture_time.seconds

            assert seconds_back() > 399 * 86400
            waited = client.wait_for(app, window_quiet=duration(0.3))
            assert waited.answer == pb.WAIT_ANSWER_MET
            assert_refused(client.act(brief, click(2, 2)), pb.REASON_LEASE_EXPIRED)
            assert_completed(client.act(first.observation, click(3, 3)))
            server.restart()
            assert client.call("GetAction", request_id="a").result == first
            assert app.clicks() == [(1, 1, 1), (3, 3, 1)]
            assert_serves(server, client)


def test_a_journal_that_is_damaged_inside_is_named_and_sends_nothing():
    with Desktop() as desktop, Server(desktop) as server, PlainApp(desktop) as app:
        client = server.client()
        seen = client.observe(app)
        assert_completed(client.act(seen, click(1, 1), request_id="a"))
        server.stop()
        with contextlib.closing(sqlite3.connect(server.state_dir / "journal.sqlite")) as journal:
            journal.executescript("UPDATE actions SET result = x'ffff'")
        server.start()
        error = rpc_error(client.act, seen, click(1, 1), request_id="a")
        assert "damaged" in error.details()
        assert "action 1" in server.cli("verify", "--journal").stderr
        assert_completed(client.act(client.observe(app), click(2, 2)))
        assert app.clicks() == [(1, 1, 1), (2, 2, 1)]


def test_an_x_server_that_dies_mid_action_and_comes_back_on_its_display():
    with Desktop(None) as desktop, Server(desktop) as server:
        client, app = server.client(), PlainApp(desktop)
        client.waits = True
        before = client.observe(app)
        call = client.start_act(client.observe(app), click(1, 1), wait(1), click(2, 2))
        wait_until(app.clicks)
        desktop.restart_x()
        assert call.result().result.outcome in (pb.OUTCOME_UNKNOWN, pb.OUTCOME_PARTIAL)

        def answers():
            with contextlib.suppress(grpc.RpcError):
                return client.call("GetDesktop")

        wait_until(answers, "the services")
        with PlainApp(desktop) as heir:
            assert client.act(before, click(3, 3)).outcome == pb.OUTCOME_REFUSED
            assert heir.events() == []
        assert_serves(server, client)


@pytest.mark.long
def test_a_disk_that_is_really_full_refuses_and_then_serves_again():
    with Desktop() as desktop, Server(desktop, start=False) as server, PlainApp(desktop) as app:
        server.state_dir.mkdir()
        disk = 'mount -t tmpfs -o size=8m none "$0" && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", disk, server.state_dir, *server.command()]
        server.command = lambda: command
        server.start()
        client = server.client()
        state_dir = Path(f"/proc/{server.process.pid}/root{server.state_dir}")
        first = assert_completed(client.act(client.observe(app), click(1, 1), request_id="a"))
        with pytest.raises(OSError, match="No space"):
            (state_dir / "filler").write_bytes(bytes(9 << 20))
        assert_refused(client.act(first.observation, click(2, 2)), pb.REASON_STORAGE_FULL)
        assert client.call("GetAction", request_id="a").result == first
        (state_dir / "filler").unlink()
        assert_completed(client.act(first.observation, click(3, 3)))
        assert app.clicks() == [(1, 1, 1), (3, 3, 1)]
