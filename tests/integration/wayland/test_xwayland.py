"""X11 apps in a Wayland session, behind the person's native window."""

import contextlib
import subprocess

import pytest

from harness import actions, apps, assert_completed, pb, wait_until
from harness.gestures import Gestures
from harness.wayland import WaylandPerson

pytestmark = pytest.mark.unguarded


def x11_probe(desktop, toolkit):
    with desktop.starting("x11"):
        return apps.Probe(desktop, toolkit)


@pytest.mark.parametrize(
    "toolkit",
    [
        "gtk3",
        "xterm",
        *(pytest.param(t, marks=pytest.mark.long) for t in ("gtk4", "qt", "tk", *apps.BROWSERS)),
    ],
)
def test_each_gesture_reaches_a_covered_probe_once(desktop, client, toolkit):
    with x11_probe(desktop, toolkit) as app:
        assert app.id < 2**32
        gestures = Gestures(client, app)
        with WaylandPerson(desktop) as person:
            app.clear()
            with person.working():
                for steps in gestures.steps.values():
                    assert_completed(client.act(client.observe(app), *steps))
                gestures.assert_recorded(list(gestures.steps))
            person.assert_undisturbed()


def test_every_spare_key_of_a_compositors_keymap_types(desktop, client):
    """A keyboard with few keys leaves keycodes free that the usual keymap gives to the server."""
    with x11_probe(desktop, "xterm") as app, WaylandPerson(desktop) as person, person.working():
        typed = ""
        for first in range(0x4E00, 0x4F00, 16):
            text = "".join(map(chr, range(first, first + 16))) + "."
            assert_completed(client.act(client.observe(app), actions.type_text(text)))
            typed += text
            wait_until(
                lambda so_far=typed: (app.value("Name") or "").count(".") == so_far.count(".")
            )
        assert app.value("Name") == typed


@contextlib.contextmanager
def open_dialog(client, app):
    assert_completed(client.act_in(app, actions.click({"role": "button", "name": "Ask"})))
    app.wait_for("dialog", open=True)
    dialog = wait_until(lambda: client.windows({"title": "Question"}, include_hidden=True))[0]
    yield dialog
    assert_completed(client.act_in(dialog, actions.click({"role": "button", "name": "Close"})))
    app.wait_for("dialog", open=False)
    app.clear()


def assert_types_on(desktop, person):
    """A key may be lost in the moment that the compositor takes to give the focus back."""
    before = person.text()
    wait_until(lambda: desktop.type("a") or person.text().endswith("a" * 20), "their keys")
    desktop.type("z")
    wait_until(lambda: person.text().removeprefix(before).endswith("z"), "the last")


def takes_focus(desktop, window):
    """Whether it says so in both ways.

    Not with Xlib: that fails in a process that has met servers which number their events apart.
    """
    command = ["xprop", "-id", str(window.id), "WM_HINTS", "WM_PROTOCOLS"]
    said = subprocess.run(command, env=desktop.env, capture_output=True, text=True, check=True)
    return "input focus: True" in said.stdout and "WM_TAKE_FOCUS" in said.stdout


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_dialog_does_not_keep_the_persons_keyboard(desktop, client, toolkit):
    with x11_probe(desktop, toolkit) as app, WaylandPerson(desktop) as person:
        for _ in range(3):
            with open_dialog(client, app) as dialog:
                wait_until(lambda: takes_focus(desktop, dialog), "the dialog as the app made it")
                assert_types_on(desktop, person)
            assert_types_on(desktop, person)


@pytest.mark.parametrize("desktop", ["sway"], indirect=True)
def test_a_dialog_opens_without_the_focus(desktop, client):
    with x11_probe(desktop, "gtk3") as app, WaylandPerson(desktop) as person:

        def opens_unnoticed():
            person.take_seat()
            with open_dialog(client, app):
                assert_types_on(desktop, person)
                return not person.has_lost_focus()

        # It is a race with the compositor, which a busy machine may lose.
        assert any(opens_unnoticed() for _ in range(8))


def test_a_paste_and_a_copy_leave_the_persons_clipboard(desktop, client):
    with x11_probe(desktop, "gtk3") as app, WaylandPerson(desktop) as person:
        person.type("theirs")
        person.copy()
        steps = [actions.paste("ours"), actions.key("ctrl+a"), actions.key("ctrl+c")]
        assert_completed(client.act(client.observe(app), *steps))
        app.wait_for("change", name="Name", value="ours")
        wait_until(lambda: client.call("ReadClipboard").text == "ours", "the agent's copy")
        person.assert_pastes("theirs")


def test_the_mirror_shows_a_native_window_and_leaves_the_person_their_keyboard(
    desktop, server, client
):
    with apps.Probe(desktop, "gtk3") as app, WaylandPerson(desktop) as person:
        mirror = server.start_cli("mirror", "--window", app.id)

        def tiles():
            listed = client.windows({"title": "Backseat mirror"}, include_hidden=True)
            return [tile for tile in listed if tile.hidden_reason == pb.HIDDEN_REASON_OWN_WINDOW]

        with person.working():
            wait_until(tiles, "the tile")
            assert_completed(client.act(client.observe(app), actions.type_text("seen")))
        person.assert_undisturbed()
        desktop.end(mirror)


def test_the_mirror_refuses_to_rest_on_a_native_window(desktop, server, client):
    with apps.Probe(desktop, "gtk3") as app:
        refusal = server.cli("mirror", "--owner", app.id)
        assert refusal.returncode != 0
        assert "Xwayland" in refusal.stderr


def test_both_kinds_of_window_are_in_one_list(desktop, client):
    with x11_probe(desktop, "gtk3") as old, apps.Probe(desktop, "gtk3") as new:
        assert {window.id for window in client.windows()} == {old.id, new.id}
