"""Apps and their proxies outlive whatever happens to the server, and the other way round."""

import os
import signal

import pytest

from harness import actions, assert_completed, assert_refused, pb, rpc_error, wait_until
from harness.wayland import WaylandPad, WaylandPerson

pytestmark = pytest.mark.unguarded


def test_after_a_kill_the_person_has_the_app_and_the_next_server_finds_it(desktop, server, client):
    with WaylandPad(desktop) as app:
        holds = actions.key_down("shift"), actions.button_down(9, 9), actions.wait(30)
        running = client.start_act(client.observe(app), *holds)
        app.wait_for("button_press")
        server.kill()
        running.exception()
        app.wait_for("button_release")
        app.wait_for("key_release")
        desktop.type("mine")
        wait_until(lambda: app.text() == "mine", "the person's keys")

        server.start()
        assert_completed(client.act(client.observe(app), actions.type_text("!")))
        assert app.text() == "mine!"


def test_a_hidden_app_shows_itself_once_no_server_is_left_to_show_it(desktop, server, client):
    with desktop.starting("hidden"):
        app = WaylandPad(desktop)
    with app, WaylandPerson(desktop) as person:
        server.kill()
        wait_until(person.has_lost_focus, "the app to appear")
        server.start()
        assert not client.windows(app)[0].withheld


def test_a_stop_ends_the_batch_and_lets_up_its_keys(desktop, client):
    with WaylandPad(desktop) as app, WaylandPerson(desktop):
        running = client.start_act(client.observe(app), actions.key_down("ctrl"), actions.wait(30))
        app.wait_for("key_press")
        client.call("Stop")
        assert running.result().result.reason == pb.REASON_STOPPED
        app.wait_for("key_release")
        client.call("Resume")


def test_an_app_that_reads_nothing_is_refused_and_misses_nothing_of_the_persons(desktop, client):
    with WaylandPad(desktop) as app:
        wait_until(lambda: desktop.press("a") or app.text(), "their keyboard")
        os.kill(app.process.pid, signal.SIGSTOP)
        try:
            assert_refused(
                client.act(client.observe(app), actions.click(9, 9)), pb.REASON_APP_UNRESPONSIVE
            )
            # More than a socket holds, after which a compositor would give the app up.
            for _ in range(1500):
                desktop.devices.key(48, True)
                desktop.devices.key(48, False)
        finally:
            os.kill(app.process.pid, signal.SIGCONT)
        wait_until(lambda: app.text().count("b") >= 1500, "all of their keys")
        assert app.clicks() == []


def test_a_proxy_that_is_stopped_or_killed_takes_nothing_else_along(desktop, client):
    with WaylandPad(desktop) as app, WaylandPad(desktop) as other:
        os.kill(app.proxy, signal.SIGSTOP)
        try:
            assert rpc_error(client.observe, app).reason == "APP_UNRESPONSIVE"
            assert_completed(client.act(client.observe(other), actions.click(9, 9)))
        finally:
            os.kill(app.proxy, signal.SIGCONT)
        assert_completed(
            client.act(wait_until(lambda: try_observe(client, app)), actions.click(9, 9))
        )
        os.kill(app.proxy, signal.SIGKILL)
        wait_until(
            lambda: [window.id for window in client.windows()] == [other.id], "its window to go"
        )
        assert_completed(client.act(client.observe(other), actions.click(99, 9)))


def try_observe(client, app):
    looking = client.start("Observe", window={"id": app.id})
    return None if looking.exception() else looking.result().observation
