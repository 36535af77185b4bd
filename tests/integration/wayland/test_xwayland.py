"""X11 apps in a Wayland session, behind the person's native window."""

import pytest

from harness import actions, apps, assert_completed, pb, wait_until
from harness.elements import find, observe_tree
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


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_dialog_does_not_keep_the_persons_keyboard(desktop, client, toolkit):
    with x11_probe(desktop, toolkit) as app, WaylandPerson(desktop) as person:
        seen = observe_tree(client, app, "button", "Ask")
        result = assert_completed(client.act(seen, actions.click(find(seen, "button", "Ask"))))
        app.wait_for("dialog", open=True)
        dialog = wait_until(lambda: client.windows({"title": "Question"}, include_hidden=True))[0]
        wait_until(person.has_lost_focus, "the compositor to give the dialog the focus")
        person.take_seat()
        person.type("still mine")
        person.assert_undisturbed()
        taken = [
            d.repaired for d in result.disturbances if d.kind == pb.DISTURBANCE_KIND_FOCUS_TAKEN
        ]
        assert all(taken)

        assert_completed(client.act_in(dialog, actions.click({"role": "button", "name": "Close"})))
        app.wait_for("dialog", open=False)
        person.type(" and now")
        person.assert_undisturbed()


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


def test_both_kinds_of_window_are_in_one_list(desktop, client):
    with x11_probe(desktop, "gtk3") as old, apps.Probe(desktop, "gtk3") as new:
        assert {window.id for window in client.windows()} == {old.id, new.id}
