"""Every gesture reaches every toolkit under a cover, once, while the person works; or it is
refused, and reaches it by auto delivery.

The table in docs/input.md must show the routes that were seen. BACKSEAT_WRITE_DOCS=1 rewrites it.
"""

import contextlib
import shutil
from xml.etree import ElementTree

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
    picture,
    toolkit_table,
    wait_until,
)
from harness.gestures import WITHOUT_PASTE_KEY, Gestures, await_pad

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


def read_cells(path):
    """The text of each cell that has any, by its column and row from 0."""
    table = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    cells, row_number = {}, 0
    for row in ElementTree.parse(path).iter(f"{table}table-row"):
        repeats, column = int(row.get(f"{table}number-rows-repeated", 1)), 0
        for cell in row:
            width = int(cell.get(f"{table}number-columns-repeated", 1))
            if text := "".join("".join(p.itertext()) for p in cell.findall("{*}p")):
                places = [
                    (column + x, row_number + y) for x in range(width) for y in range(repeats)
                ]
                cells |= dict.fromkeys(places, text)
            column += width
        row_number += repeats
    return cells


@on_each_desktop(["calc"])
def test_each_gesture_reaches_a_covered_spreadsheet_once(desktop, client, toolkit):
    path = shutil.copy(FIXTURES / "matrix.fods", desktop.home)
    with apps.calc(desktop, path) as app:
        move_to_last_output(client, app)
        # The sheet is drawn before the toolbars push it down.
        left, top, width, height = wait_until(
            lambda: (pad := await_pad(client, app))[1] > 150 and pad, "toolbars"
        )
        cells = {}

        def do(column, *steps):
            result = client.act(client.observe(app), *steps, allow_content_change=True)
            assert_completed(result)
            if column:
                cells[column] = toolkit_table.cell_of(result)

        def cell(column, row):
            return left + (column + 0.5) * width / 4, top + (row + 0.5) * height / 4

        def count_pixels(colour):
            return {rgb: n for n, rgb in picture(client.observe(app)).getcolors(1 << 24)}.get(
                colour, 0
            )

        with Person(desktop) as person:
            with person.working():
                do("Click", actions.click(*cell(1, 1)))
                do("Text", actions.type_text("Größe 你好\n"))
                # Editing keeps the cell's text, where typing after a click would replace it.
                do("Double click", actions.click(*cell(1, 1), count=2))
                do(None, actions.key("End"), actions.type_text(" 2"))
                do("Paste", actions.paste("ä"))
                do(None, actions.key("Enter"))
                do("Click", actions.click(*cell(0, 2)))
                do("With modifiers", actions.click(*cell(0, 3), modifiers=["shift"]))
                do(None, actions.type_text("5"), actions.key("alt+Enter"))
                do("Drag", actions.drag(cell(3, 0), cell(3, 3)))
                do(None, actions.type_text("7"), actions.key("alt+Enter"))
                comment_colour = (255, 255, 192)
                assert count_pixels(comment_colour) < 500
                do("Hover", actions.move(*cell(2, 2)))
                wait_until(lambda: count_pixels(comment_colour) > 500, "the comment to show")
                do("Wheel", actions.scroll(*cell(0, 0), dy=2))
                do(None, actions.click(*cell(0, 0)), actions.type_text("9\n"))
                do("Chord", actions.key("ctrl+s"))
                wait_until(lambda: "Größe" in (desktop.home / "matrix.fods").read_text(), "a save")
                assert not has_menu(desktop)
                do("Right click", actions.click(*cell(1, 1), button=pb.BUTTON_RIGHT))
                wait_until(lambda: has_menu(desktop), "the context menu")
            assert person.has_devices()
            person.assert_undisturbed()

        dragged = {(3, row): "7" for row in range(4)}
        extended = {(0, 2): "5", (0, 3): "5"}
        assert read_cells(path) == {(1, 1): "Größe 你好 2ä", **extended, **dragged, (0, 6): "9"}
        toolkit_table.assert_shown(toolkit, cells)
