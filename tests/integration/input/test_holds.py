"""Buttons and keys that stay down between actions, and the ways in which they come up."""

import os
import signal
import time

import pytest
from Xlib import X
from Xlib.ext import shape

from harness import Person, actions, apps, assert_completed, pb, picture, wait_until

pytestmark = pytest.mark.unguarded

BACKGROUND, FOREGROUND = pb.DELIVERY_BACKGROUND, pb.DELIVERY_FOREGROUND
each_delivery = pytest.mark.parametrize("delivery", [BACKGROUND, FOREGROUND])


def hold(client, app, delivery, **fields):
    """Returns the observation that the hold has passed to."""
    steps = actions.key_down("shift"), actions.button_down(40, 50)
    result = client.act(client.observe(app, **fields), *steps, delivery=delivery)
    return assert_completed(result).observation


def await_release(desktop, app):
    wait_until(lambda: app.events("button_release") and app.events("key_release"), "the release")
    assert len(app.events("button_release", "key_release")) == 2
    assert desktop.x.screen().root.query_pointer().mask == 0


def kill_input(server):
    killed = server.pids()["input"]
    os.kill(killed, signal.SIGKILL)
    wait_until(lambda: server.pids().get("input", killed) != killed, "a new input service")


def observe_again(client, app):
    """Once the coordinator has found the new service."""
    return wait_until(
        lambda: (
            not (call := client.start("Observe", window={"id": app.id})).exception()
            and call.result().observation
        )
    )


@each_delivery
def test_a_hold_passes_from_lease_to_lease(client, app, delivery):
    observation = hold(client, app, delivery)
    moved = assert_completed(client.act(observation, actions.move(90, 70), delivery=delivery))
    assert not app.events("button_release", "key_release")
    assert app.events("motion")[-1].state == X.ShiftMask | X.Button1Mask
    steps = actions.type_text("a"), actions.key("b"), actions.button_up(), actions.key_up("shift")
    assert_completed(client.act(moved.observation, *steps, delivery=delivery))
    assert app.text() == "aB"
    assert [(e.x, e.y) for e in app.events("button_release")] == [(90, 70)]
    assert app.events("key_release")[-1].keysym == "Shift_L"


@each_delivery
def test_a_hold_comes_up_when_its_lease_is_released(desktop, client, app, delivery):
    client.call("Release", observation_id=hold(client, app, delivery).id)
    await_release(desktop, app)


def test_a_hold_comes_up_when_its_lease_expires(desktop, client, app):
    hold(client, app, FOREGROUND, lease_ttl=actions.duration(2))
    await_release(desktop, app)


@each_delivery
def test_a_hold_comes_up_after_the_input_service_is_killed(desktop, server, client, app, delivery):
    hold(client, app, delivery)
    kill_input(server)
    await_release(desktop, app)
    observe_again(client, app)


def test_a_hold_comes_up_when_the_server_stops(desktop, server, client, app):
    hold(client, app, FOREGROUND)
    server.stop()
    try:
        await_release(desktop, app)
    finally:
        server.start()


def test_a_virtual_button_is_held_beside_another_apps_clicks_and_released_after_a_kill(
    desktop, server, client
):
    with (
        apps.Probe(desktop, "gtk4") as app,
        apps.Probe(desktop, "gtk4") as other,
        Person(desktop) as person,
    ):
        x, y, _, _ = wait_until(lambda: apps.find_pad(picture(client.observe(app))), "the pad")
        steps = actions.button_down(x + 10, y + 10), actions.move(x + 90, y + 40)
        assert_completed(client.act(client.observe(app), *steps))
        assert_completed(client.act(client.observe(other), actions.click(x + 5, y + 6)))
        other.wait_for("click", x=5, y=6)
        assert not app.events("drag", "click")

        kill_input(server)
        app.wait_for("drag", x=10, y=10, to_x=90, to_y=40)
        assert_completed(client.act(observe_again(client, app), actions.click(x + 7, y + 8)))
        app.wait_for("click", x=7, y=8)
        person.assert_undisturbed()


def test_a_kill_in_the_middle_of_a_text_leaves_no_hole_and_no_binding(desktop, server, client):
    def input_shapes():
        frames = desktop.x.screen().root.query_tree().children
        return [len(frame.shape_get_rectangles(shape.SK.Input).rectangles) for frame in frames]

    def keymap():
        return desktop.run("xkbcomp", desktop.display, "-")

    with apps.Probe(desktop, "xterm") as app, Person(desktop) as person:
        before = keymap()
        for _ in range(3):
            app.clear()
            call = client.start_act(observe_again(client, app), actions.type_text("aЖ" * 50_000))
            app.wait_for("change")
            kill_input(server)
            assert call.result().result.outcome == pb.OUTCOME_UNKNOWN
        observe_again(client, app)
        assert max(input_shapes()) == 1
        wait_until(lambda: keymap() == before, "the old keymap")
        person.assert_undisturbed()


def test_a_key_stays_down_and_a_wait_lasts_for_as_long_as_asked(client, app):
    started = time.monotonic()
    steps = actions.key("a", hold=0.2), actions.wait(0.2), actions.key("b")
    assert_completed(client.act(client.observe(app), *steps))
    assert time.monotonic() - started >= 0.4
    down, up, later, _ = (event.time for event in app.events("key_press", "key_release"))
    assert min(up - down, later - up) >= 199
