"""Every gesture reaches every toolkit under a cover, once, while the person works; or it is
refused, and reaches it by auto delivery.

The table in docs/guide/apps.md must show the routes that were seen.
BACKSEAT_WRITE_DOCS=1 rewrites it.
"""

import contextlib
import shutil

import pytest
import Xlib.error
from Xlib import X

from harness import (
    FIXTURES,
    Desktop,
    Person,
    actions,
    apps,
    assert_completed,
    assert_refused,
    pb,
    spreadsheet,
    toolkit_table,
    wait_until,
)
from harness.gestures import WITHOUT_PASTE_KEY, Gestures

pytestmark = pytest.mark.unguarded

DESKTOPS = {
    "openbox": {},
    "xfwm4": {"window_manager": "xfwm4"},
    "i3": {"window_manager": "i3"},
    "xorg": {"xorg": True, "size": (1600, 1000)},
}
# The other pairs are long.
FOR_EVERY_CHANGE = {
    "openbox": toolkit_table.NAMES,
    "xfwm4": ("gtk4", "qt", "xterm", "sdl"),
    "i3": ("gtk3", "gtk4", "xterm", "glfw"),
    "xorg": ("gtk3", "gtk4", "xterm", "sdl"),
}


def on_each_desktop(toolkits):
    pairs = [
        pytest.param(name, toolkit, marks=[] if toolkit in quick else pytest.mark.long)
        for name, quick in FOR_EVERY_CHANGE.items()
        for toolkit in toolkits
    ]
    return pytest.mark.parametrize(
        ("desktop", "toolkit"), pairs, indirect=["desktop"], scope="module"
    )


@pytest.fixture(scope="module")
def desktop(request):
    with Desktop(**DESKTOPS[request.param]) as desktop:
        yield desktop


def move_to_last_output(client, app):
    displays = client.call("GetDesktop").displays
    if len(displays) > 1:
        left = int(max(display.bounds.x for display in displays))
        app.desktop.x.create_resource_object("window", app.id).configure(x=left + 40, y=40)
        app.desktop.x.sync()
        wait_until(lambda: client.observe(app).window.bounds.x >= left, "the second output")


@on_each_desktop(apps.ALL_PROBES)
def test_each_gesture_reaches_a_covered_probe_once(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        move_to_last_output(client, app)
        gestures, cells = Gestures(client, app), {}

        def act(name, **fields):
            steps = gestures.steps[name]
            return client.act(client.observe(app), *steps, allow_content_change=True, **fields)

        with Person(desktop) as person:
            app.clear()
            with person.working():
                for name in gestures.steps:
                    if (result := act(name)).outcome == pb.OUTCOME_COMPLETED:
                        cells[name] = toolkit_table.cell_of(result)
                    else:
                        assert_refused(result, pb.REASON_BACKGROUND_UNAVAILABLE)
                gestures.assert_recorded(list(cells))
            person.assert_undisturbed()

            for name in [name for name in gestures.steps if name not in cells]:
                assert_completed(act(name, delivery=pb.DELIVERY_AUTO))
                person.assert_seat_given_back()
                cells[name] = toolkit_table.REFUSED
            if toolkit in WITHOUT_PASTE_KEY:
                refusal = client.act(
                    client.observe(app), actions.paste("a"), allow_content_change=True
                )
                assert_refused(refusal, pb.REASON_ACTION_UNAVAILABLE)
            gestures.assert_recorded(list(cells))
            person.type("mine")
            person.assert_undisturbed()
        toolkit_table.assert_shown(toolkit, {"Paste": toolkit_table.NEVER} | cells)


def has_menu(desktop):
    kind, menu = map(desktop.x.get_atom, ("_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_POPUP_MENU"))
    for window in desktop.x.screen().root.query_tree().children:
        with contextlib.suppress(Xlib.error.BadWindow):
            kinds = window.get_full_property(kind, X.AnyPropertyType)
            if kinds and menu in kinds.value and window.get_attributes().map_state == X.IsViewable:
                return True
    return False


@on_each_desktop(["calc"])
def test_each_gesture_reaches_a_covered_spreadsheet_once(desktop, client, toolkit):
    path = shutil.copy(FIXTURES / "matrix.fods", desktop.home)
    with apps.calc(desktop, path) as app:
        move_to_last_output(client, app)
        spreadsheet.await_sheet(client, app)
        with Person(desktop) as person:
            cells = spreadsheet.try_each_gesture(
                client, app, path, person, lambda: has_menu(desktop)
            )
            assert person.has_devices()
        toolkit_table.assert_shown(toolkit, cells)
