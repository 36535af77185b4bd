"""Every gesture reaches every toolkit behind the proxy, covered, once, while the person works."""

import shutil

import pytest

from harness import FIXTURES, Server, apps, assert_completed, spreadsheet
from harness.gestures import Gestures
from harness.wayland import QUICK_COMPOSITOR, WaylandDesktop, WaylandPerson

pytestmark = pytest.mark.unguarded


def try_each_gesture(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        gestures = Gestures(client, app)
        with WaylandPerson(desktop) as person:
            app.clear()
            with person.working():
                for steps in gestures.steps.values():
                    result = assert_completed(client.act(client.observe(app), *steps))
                    assert {step.route for step in result.steps} == {"proxy"}
                gestures.assert_recorded(list(gestures.steps))
            person.assert_undisturbed()


@pytest.mark.parametrize("toolkit", apps.WITH_ELEMENTS)
def test_each_gesture_reaches_a_covered_probe_once(desktop, client, toolkit):
    try_each_gesture(desktop, client, toolkit)


def test_each_gesture_reaches_a_covered_spreadsheet_once(desktop, client):
    path = shutil.copy(FIXTURES / "matrix.fods", desktop.home)
    with apps.calc(desktop, path) as app:

        def has_menu():
            return any(popup.height > 200 for popup in client.observe(app).popups)

        spreadsheet.await_sheet(client, app)
        with WaylandPerson(desktop) as person:
            cells = spreadsheet.try_each_gesture(client, app, path, person, has_menu)
        assert set(cells.values()) == {"proxy"}


# KWin's virtual screen is -1 mm wide, and foot 1.13 dies of a division there, with no proxy too.
@pytest.mark.parametrize(
    "compositor", [QUICK_COMPOSITOR, pytest.param("gnome", marks=pytest.mark.long)]
)
def test_each_gesture_reaches_a_covered_terminal_once(compositor):
    with WaylandDesktop(compositor) as desktop, Server(desktop) as server:
        try_each_gesture(desktop, server.client(), "foot")
