"""Every gesture reaches every toolkit behind the proxy, covered, once, while the person works."""

import shutil

import pytest

from harness import FIXTURES, apps, assert_completed, spreadsheet
from harness.gestures import Gestures
from harness.wayland import WaylandPerson

pytestmark = pytest.mark.unguarded


@pytest.mark.parametrize("toolkit", [*apps.WITH_ELEMENTS, "foot"])
def test_each_gesture_reaches_a_covered_probe_once(desktop, client, toolkit):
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


def test_each_gesture_reaches_a_covered_spreadsheet_once(desktop, client):
    path = shutil.copy(FIXTURES / "matrix.fods", desktop.home)
    with apps.calc(desktop, path) as app, WaylandPerson(desktop) as person:
        cells = spreadsheet.try_each_gesture(
            client,
            app,
            path,
            person,
            lambda: any(p.height > 200 for p in client.observe(app).popups),
        )
        assert set(cells.values()) == {"proxy"}
