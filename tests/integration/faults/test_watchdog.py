"""The person's apps and devices go on working while the server is suspended or killed."""

import contextlib
import os
import signal
from pathlib import Path

import pytest
from Xlib import X

from harness import Person, Server, actions, apps, assert_completed, pb, wait_until
from harness.leftovers import our_devices, watchdog
from harness.processes import signal_group

pytestmark = pytest.mark.unguarded

MISHAPS = pytest.mark.parametrize("mishap", [signal.SIGSTOP, signal.SIGKILL], ids=["stop", "kill"])


@pytest.fixture
def server(desktop):
    with Server(desktop) as server:
        yield server


def act(server, app, *steps, **fields):
    client = server.client()
    return assert_completed(client.act(client.observe(app), *steps, **fields))


def root_children(desktop):
    return {window.id for window in desktop.x.screen().root.query_tree().children}


def test_chromium_hears_each_key_once_through_a_suspension_and_a_kill(desktop, server, app):
    with apps.Probe(desktop, "chromium") as browser, Person(desktop) as person:

        def assert_heard(text):
            person.type(text)
            wait_until(lambda: browser.value("Name") == person.typed, repr(text))

        act(server, app, actions.click(5, 5))
        person.pick(browser.id)
        assert_heard("running ")
        signal_group(server.process, signal.SIGSTOP)
        assert_heard("suspended ")
        signal_group(server.process, signal.SIGCONT)
        assert_heard("resumed ")
        server.kill()
        while our_devices(desktop):
            assert_heard("x")
        assert_heard(" killed")


def test_an_app_that_had_the_decoy_outlives_its_removal_after_a_kill(desktop, server):
    with apps.Probe(desktop, "tk") as tk, Person(desktop) as person:
        act(server, tk, actions.type_text("aЖ"))
        tk.wait_for("change", value="aЖ")
        server.kill()
        wait_until(lambda: not our_devices(desktop), "the devices to go")
        desktop.run("setxkbmap", "de")
        try:
            person.pick(tk.id)
            person.type("yzß")
            tk.wait_for("change", value="aЖyzß")
        finally:
            desktop.run("setxkbmap", "us")


@MISHAPS
def test_the_person_gets_the_targets_menu_pointer_and_keys(server, app, person, mishap):
    menu = app.open_popup((100, 100, 200, 100))
    x, y, _, _ = menu.bounds()
    act(server, app, actions.move(5, 5))
    assert person.sees(x + 5, y + 5) == Person.COLOUR
    signal_group(server.process, mishap)
    wait_until(lambda: person.sees(x + 5, y + 5) != Person.COLOUR, "the menu to be on top")
    person.pick(app.id)
    person.type("mine")
    assert app.text() == "mine"
    menu.grab_pointer()
    assert not person.has_devices()


def test_after_a_suspension_new_windows_are_kept_off_the_persons_keys_again(server, app, person):
    menu = app.open_popup((100, 100, 200, 100))
    x, y, _, _ = menu.bounds()
    act(server, app, actions.move(5, 5))
    pids = server.pids()
    signal_group(server.process, signal.SIGSTOP)
    wait_until(lambda: person.sees(x + 5, y + 5) != Person.COLOUR, "the menu to be on top")
    signal_group(server.process, signal.SIGCONT)
    wait_until(lambda: person.sees(x + 5, y + 5) == Person.COLOUR, "the menu to be tucked again")
    with person.working(interval=0.002):
        app.open_window(title="Late", rect=(900, 100, 200, 200))
        wait_until(lambda: person.stacking()[-1] == person.focus() == person.window.id)
    wait_until(lambda: person.text() == person.typed, "the person's whole text")
    assert server.pids() == pids


@MISHAPS
def test_a_key_that_is_held_on_the_persons_keyboard_comes_up(server, app, person, mishap):
    act(server, app, actions.key_down("ctrl"), delivery=pb.DELIVERY_FOREGROUND)
    assert person.modifiers() & X.ControlMask
    signal_group(server.process, mishap)
    wait_until(lambda: not person.modifiers() & X.ControlMask, "Ctrl to come up")


@pytest.mark.long
def test_the_display_goes_on_when_a_service_is_suspended_while_it_has_grabbed_it(desktop, server):
    with apps.Probe(desktop, "gtk4") as probe, Person(desktop) as person:
        client, service = server.client(), server.pids()["input"]
        outcome = pb.OUTCOME_COMPLETED
        while outcome == pb.OUTCOME_COMPLETED:
            call = client.start_act(client.observe(probe), actions.type_text("abc " * 100))
            while not call.done():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(service, signal.SIGSTOP)
                    # This waits for as long as the display is grabbed.
                    person.pointer()
                    os.kill(service, signal.SIGCONT)
            outcome = call.result().result.outcome
        assert outcome == pb.OUTCOME_UNKNOWN
        act(server, probe, actions.type_text("x"))
        person.type("mine")
        assert person.text() == "mine"


def test_a_watchdog_that_is_killed_is_replaced(desktop, server):
    first = wait_until(lambda: watchdog(desktop), "a watchdog")
    os.kill(first, signal.SIGKILL)
    wait_until(lambda: watchdog(desktop) not in (None, first), "a new watchdog")


def test_a_normal_stop_leaves_no_device_window_or_process(desktop, app, person):
    wait_until(lambda: not watchdog(desktop), "an earlier watchdog to end")
    before = root_children(desktop)
    with Server(desktop) as server:
        act(server, app, actions.click(5, 5))
        pid = watchdog(desktop)
        assert our_devices(desktop)
    assert not our_devices(desktop)
    assert not Path(f"/proc/{pid}").exists()
    wait_until(lambda: root_children(desktop) <= before, "our windows to go")
