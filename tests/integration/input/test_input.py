"""Pointer and key input on a window or a display, and the evidence that it gives."""

import os
import signal
import subprocess
import sys

import pytest
from Xlib import X

from harness import (
    FIXTURES,
    Person,
    PlainApp,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    picture,
    wait_until,
)
from harness.raw_windows import RawWindows
from harness.waiting import read_line

pytestmark = pytest.mark.unguarded

BACKGROUND, FOREGROUND = pb.DELIVERY_BACKGROUND, pb.DELIVERY_FOREGROUND
each_delivery = pytest.mark.parametrize("delivery", [BACKGROUND, FOREGROUND])
LONG_TEXT = "abcdefghij" * 10_000


@each_delivery
def test_every_button_count_modifier_and_notch_arrives(client, app, person, delivery):
    result = client.act(
        client.observe(app),
        actions.click(10, 20, count=3),
        actions.click(30, 40, button=pb.BUTTON_MIDDLE, modifiers=["ctrl", "shift"]),
        actions.click(50, 60, button=pb.BUTTON_BACK),
        actions.click(639, 479, button=pb.BUTTON_FORWARD),
        actions.scroll(0, 0, dx=1, dy=-2, modifiers=["ctrl"]),
        actions.drag((5, 5), (100, 9), (200, 300), button=pb.BUTTON_RIGHT),
        delivery=delivery,
    )
    assert_completed(result)
    presses = [(e.x, e.y, e.button, e.state) for e in app.events("button_press")]
    assert presses == [
        *[(10, 20, 1, 0)] * 3,
        (30, 40, 2, X.ControlMask | X.ShiftMask),
        (50, 60, 8, 0),
        (639, 479, 9, 0),
        *[(0, 0, button, X.ControlMask) for button in (4, 4, 7)],
        (5, 5, 3, 0),
    ]
    releases = app.events("button_release")
    assert len(releases) == len(presses)
    assert (releases[-1].x, releases[-1].y, releases[-1].state) == (200, 300, X.Button3Mask)
    assert [step.sent_count for step in result.steps] == [3, 1, 1, 1, 3, 3]
    route = "foreground" if delivery == FOREGROUND else "sent_event"
    assert {step.route for step in result.steps} == {route}
    assert not person.window.clicks()
    assert person.modifiers() == 0


def test_only_an_app_that_answers_pings_gives_evidence_of_receipt(desktop, client, app):
    with PlainApp(desktop, ping=False) as silent:
        for each, evidence in ((app, pb.EVIDENCE_RECEIVED), (silent, pb.EVIDENCE_DISPATCHED)):
            result = assert_completed(client.act(client.observe(each), actions.click(9, 9)))
            assert result.steps[0].evidence == evidence
            assert each.clicks() == [(9, 9, 1)]


@each_delivery
@pytest.mark.parametrize("ping", [True, False])
def test_a_stopped_app_is_refused_and_gets_nothing_when_it_wakes(desktop, client, ping, delivery):
    with PlainApp(desktop, ping=ping) as app:
        os.kill(app.pid, signal.SIGSTOP)
        result = client.act(client.observe(app), actions.click(9, 9), delivery=delivery)
        os.kill(app.pid, signal.SIGCONT)
        assert_refused(result, pb.REASON_APP_UNRESPONSIVE)
        assert not app.events()


def test_an_app_that_runs_but_reads_nothing_can_be_observed_and_is_refused(desktop, client):
    with RawWindows(desktop) as hung:
        ping = hung.x.get_atom("_NET_WM_PING")
        window = hung.open(
            (50, 50, 200, 100),
            prepare=lambda window: window.set_wm_protocols([ping]),
            background_pixel=0x00FF00,
        )
        seen = client.observe(window, pb.OBSERVE_MODE_ACCESSIBILITY)
        assert picture(seen).getpixel((9, 9)) == (0, 255, 0)
        result = client.act(seen, actions.click(9, 9), unproven_route="sent_event")
        assert_refused(result, pb.REASON_APP_UNRESPONSIVE)
        hung.x.sync()
        arrived = {hung.x.next_event().type for _ in range(hung.x.pending_events())}
        assert X.ClientMessage in arrived
        assert X.ButtonPress not in arrived


def test_an_app_that_stops_during_a_text_gets_what_was_counted_and_holds_up_no_other(
    desktop, client, app
):
    with PlainApp(desktop) as other:
        call = client.start_act(client.observe(app), actions.type_text(LONG_TEXT))
        wait_until(app.text, "the first letters")
        os.kill(app.pid, signal.SIGSTOP)
        assert_completed(client.act(client.observe(other), actions.type_text("é")))
        assert other.text() == "é"
        result = call.result().result
        os.kill(app.pid, signal.SIGCONT)
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_APP_UNRESPONSIVE)
    assert app.text() == LONG_TEXT[: result.steps[0].sent_count]


def test_a_click_that_closes_its_window_is_completed(client, app):
    app.on_click("close", window=app.id)
    result = client.act(client.observe(app), actions.click(9, 9), actions.wait(0))
    assert_completed(result)


def test_a_point_on_the_windows_popup_goes_to_the_popup_and_one_beside_both_is_refused(
    client, app, person
):
    popup = app.open_popup((600, 100, 200, 100))
    observation = client.observe(app)
    assert_refused(client.act(observation, actions.click(700, 400)), pb.REASON_POINT_OUTSIDE)
    assert_completed(client.act(client.observe(app), actions.click(610, 120)))
    assert [(e.window, e.x, e.y) for e in app.events("button_press")] == [(popup.id, 10, 20)]


@each_delivery
def test_keys_do_not_follow_a_click_into_the_dialog_that_it_opens(client, app, delivery):
    app.on_click("open_window", rect=(0, 0, 200, 200), kind="dialog", owner=app.id, modal=True)
    steps = actions.click(300, 300), actions.type_text("secret")
    result = client.act(client.observe(app), *steps, delivery=delivery)
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_FOCUS_CHANGED)
    assert app.text() == ""


def test_a_foreground_text_ends_when_the_person_takes_the_focus(client, app, person):
    call = client.start_act(client.observe(app), actions.type_text(LONG_TEXT), delivery=FOREGROUND)
    wait_until(app.text, "the first letters")
    person.desktop.x.create_resource_object("window", person.window.id).set_input_focus(
        X.RevertToParent, X.CurrentTime
    )
    person.desktop.x.sync()
    result = call.result().result
    assert (result.outcome, result.reason) == (pb.OUTCOME_PARTIAL, pb.REASON_FOCUS_CHANGED)
    assert app.text() == LONG_TEXT[: result.steps[0].sent_count]
    assert person.text() == ""


def test_a_foreground_click_never_lands_on_a_window_that_stays_on_top(desktop, client, app):
    with PlainApp(desktop, rect=app.bounds(), override_redirect=True) as cover:
        result = client.act(client.observe(app), actions.click(50, 50), delivery=FOREGROUND)
        assert_refused(result, pb.REASON_POINT_OUTSIDE)
        assert not cover.clicks()
    assert not app.clicks()


def test_foreground_keys_are_refused_while_another_client_has_the_keyboard(desktop, client, app):
    observation = client.observe(app)
    root = desktop.x.screen().root
    assert root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == 0
    try:
        result = client.act(observation, actions.type_text("secret"), delivery=FOREGROUND)
    finally:
        desktop.x.ungrab_keyboard(X.CurrentTime)
        desktop.x.sync()
    assert_refused(result, pb.REASON_FOCUS_CHANGED)


def test_a_click_that_the_window_manager_holds_back_is_not_called_received(desktop, client, app):
    def click():
        result = client.act(client.observe(app), actions.click(9, 9), delivery=FOREGROUND)
        return assert_completed(result).steps[0].evidence

    assert click() == pb.EVIDENCE_RECEIVED
    desktop.window_manager.send_signal(signal.SIGSTOP)
    try:
        assert (click(), len(app.clicks())) == (pb.EVIDENCE_DISPATCHED, 1)
    finally:
        desktop.window_manager.send_signal(signal.SIGCONT)
    wait_until(lambda: len(app.clicks()) == 2, "the held click")


def test_a_window_stays_until_the_window_manager_has_measured_it(desktop, client, app):
    """Openbox reads memory that it never set if the window has gone, and now and then crashes."""
    with RawWindows(desktop) as watcher:
        x = watcher.x
        x.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        request = x.get_atom("_NET_REQUEST_FRAME_EXTENTS")
        desktop.window_manager.send_signal(signal.SIGSTOP)
        try:
            client.act(client.observe(app), actions.click(9, 9), delivery=FOREGROUND)
            x.sync()
            events = [x.next_event() for _ in range(x.pending_events())]
            asked = [e.window for e in events if getattr(e, "client_type", None) == request]
            assert asked
            for window in asked:
                window.set_wm_name("no answer")
            client.act(client.observe(app), actions.move(5, 5), delivery=FOREGROUND)
            assert {window.get_geometry().width for window in asked} == {1}
        finally:
            desktop.window_manager.send_signal(signal.SIGCONT)
        wait_until(lambda: len(app.clicks()) == 1, "the held click")


def test_an_app_that_polls_the_button_sees_20_foreground_clicks_of_20(desktop, client, app):
    poller = desktop.spawn([sys.executable, FIXTURES / "button_poller.py"], stdout=subprocess.PIPE)
    read_line(poller.stdout, "the poller")
    for _ in range(2):
        clicks = actions.click(9, 9, count=9), actions.click(50, 9)
        assert_completed(client.act(client.observe(app), *clicks, delivery=FOREGROUND))
    desktop.end(poller)
    assert poller.stdout.read().count(b"press") == 20


def test_a_display_takes_clicks_and_keys_for_whatever_is_on_it(client, app, person):
    def observe():
        return client.call("Observe", display={}, mode=pb.OBSERVE_MODE_FOCUS).observation

    x, y, _, _ = person.window.bounds()
    assert_completed(
        client.act(observe(), actions.click(x + 300, y + 200), actions.type_text("Hé"))
    )
    assert (person.window.clicks(), person.text()) == ([(300, 200, 1)], "Hé")
    assert not app.events()

    observation = observe()
    with PlainApp(app.desktop) as newcomer:
        wait_until(lambda: person.focus() == newcomer.id, "the new window to get the focus")
        assert_refused(client.act(observation, actions.type_text("x")), pb.REASON_FOCUS_CHANGED)
        assert newcomer.text() == ""


def test_a_virtual_pointer_refuses_a_point_that_is_off_the_screen(desktop, client):
    with apps.Probe(desktop, "gtk4") as app, Person(desktop) as person:
        x, y, _, _ = wait_until(lambda: apps.find_pad(picture(client.observe(app))), "the pad")
        desktop.x.create_resource_object("window", app.id).configure(x=desktop.size[0] - 200)
        desktop.x.sync()
        wait_until(lambda: client.observe(app).window.bounds.x >= desktop.size[0] - 200)
        result = client.act(client.observe(app), actions.click(x + 300, y + 9))
        assert_refused(result, pb.REASON_BACKGROUND_UNAVAILABLE)
        steps = actions.click(x + 100, y + 9), actions.type_text("ok")
        assert_completed(client.act(client.observe(app), *steps))
        app.wait_for("change", value="ok")
        assert [(e.x, e.y) for e in app.events("click")] == [(100, 9)]
        person.assert_undisturbed()
