"""Steps for which no background route is proven: the refusal, and the ways out."""

import pytest

from harness import (
    PlainApp,
    Server,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    thunar,
    wait_until,
)
from harness.private_desktop import PrivateDesktop

pytestmark = pytest.mark.unguarded

AUTO = {"delivery": pb.DELIVERY_AUTO}


@pytest.fixture
def app(desktop):
    with PlainApp(desktop, known=False) as app:
        yield app


def test_an_unknown_toolkit_is_refused_with_the_way_out(client, app, person):
    result = client.act(client.observe(app), actions.click(30, 40), actions.type_text("a"))
    assert_refused(result, pb.REASON_BACKGROUND_UNAVAILABLE)
    assert "auto delivery" in result.message
    assert app.events() == []


def test_an_unproven_route_is_taken_by_name_and_signed(client, app, person):
    result = client.act(client.observe(app), actions.click(30, 40), unproven_route="sent_event")
    assert_completed(result)
    assert app.clicks() == [(30, 40, 1)]
    assert b'"sent_event"' in result.receipt.payload.split(b"unproven")[1]
    person.assert_undisturbed()


def test_auto_stays_in_the_background_where_that_is_proven(desktop, client, person):
    with PlainApp(desktop) as known:
        person.take_seat()
        with person.working():
            result = client.act(client.observe(known), actions.click(30, 40), **AUTO)
        assert [step.route for step in result.steps] == ["sent_event"]
        person.assert_undisturbed()


def test_auto_gives_back_the_focus_the_order_and_the_pointer(desktop, client, app, person):
    with PlainApp(desktop, "Between", app="Other"):
        person.take_seat()
        result = client.act(
            client.observe(app), actions.click(30, 40), actions.type_text("Hi"), **AUTO
        )
        assert_completed(result)
        assert (app.clicks(), app.text()) == ([(30, 40, 1)], "Hi")
        assert not result.disturbances
        person.assert_seat_given_back()


def test_auto_waits_for_a_person_who_holds_a_key(client, app, person):
    person.press("Shift_L")
    running = client.start_act(client.observe(app), actions.type_text("a"), **AUTO)
    # Longer than a person must be idle.
    client.call("WaitFor", window={"id": app.id}, condition={"window_quiet": actions.duration(1.5)})
    assert app.events() == []
    person.release("Shift_L")
    assert_completed(running.result().result)
    assert app.text() == "a"


@pytest.mark.parametrize("touch", ["key", "move"])
def test_auto_stops_at_a_touch_and_the_person_keeps_their_key(client, app, person, touch):
    steps = actions.type_text("a"), actions.wait(50), actions.type_text("b")
    running = client.start_act(client.observe(app), *steps, **AUTO)
    wait_until(app.text, "the first key")
    if touch == "key":
        person.type("x")
    else:
        person.move(900, 700)
    result = running.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_PERSON_ACTIVE)
    assert app.text() == "a"
    wait_until(lambda: person.text() == person.typed, "the person's key")
    person.assert_seat_given_back()


def test_auto_leaves_no_real_button_down(client, app, person):
    result = client.act(client.observe(app), actions.button_down(30, 40), **AUTO)
    assert_refused(result, pb.REASON_BACKGROUND_UNAVAILABLE)
    assert app.events() == []


def test_auto_needs_the_scope_foreground(desktop, app):
    policy = desktop.home / "policy.toml"
    policy.write_text('version = 1\n[callers.narrow]\nscopes = ["observe", "act"]\n')
    with Server(desktop, "--policy", policy) as server:
        client = server.client("narrow")
        result = client.act(client.observe(app), actions.click(30, 40), **AUTO)
        assert_refused(result, pb.REASON_POLICY_DENIED)


def test_auto_drags_a_file_from_one_covered_window_to_another(desktop, client, person):
    source, goal = desktop.home / "source", desktop.home / "goal"
    for folder in source, goal:
        folder.mkdir()
    (source / "letter.txt").write_text("Dear")
    with apps.App(desktop, ["thunar", source], "source") as first:
        desktop.run("thunar", goal)
        (second,) = wait_until(lambda: desktop.find_windows("goal"), "the second window")
        for window, x in ((first.id, 0), (second, 900)):
            desktop.x.create_resource_object("window", window).configure(x=x, y=100)
        desktop.x.sync()
        wait_until(lambda: client.observe(second).window.bounds.x >= 900, "the move")
        person.take_seat()
        icon = thunar.icon(client, first.id, 1, 0)
        drag = actions.drag(icon, (450, 350), drop_observation_id=client.observe(second).id)
        refused = client.act(client.observe(first), drag, allow_content_change=True)
        assert_refused(refused, pb.REASON_BACKGROUND_UNAVAILABLE)
        assert_completed(client.act(client.observe(first), drag, allow_content_change=True, **AUTO))
        wait_until((goal / "letter.txt").exists, "the file to arrive")
        person.assert_seat_given_back()


def test_a_private_desktop_uses_the_real_devices_unless_told_not_to():
    with PrivateDesktop() as desktop, PlainApp(desktop, known=False) as app:
        client = desktop.server.client()
        assert client.call("GetDesktop").private_desktop
        click = actions.click(30, 40)
        strict = client.act(client.observe(app), click, delivery=pb.DELIVERY_BACKGROUND)
        assert_refused(strict, pb.REASON_BACKGROUND_UNAVAILABLE)
        shortcut = client.act(client.observe(app), actions.key("alt+F4"))
        assert_refused(shortcut, pb.REASON_BACKGROUND_UNAVAILABLE)
        assert app.events() == []
        held = client.act(client.observe(app), actions.button_down(30, 40))
        assert_completed(client.act(held.observation, actions.button_up(60, 40)))
        assert [event.sent for event in app.events("button_press", "button_release")] == [False] * 2
