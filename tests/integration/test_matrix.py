"""Every gesture reaches every toolkit under a cover, once, while the person works.

The table in docs/input.md must show the routes that were seen. BACKSEAT_WRITE_DOCS=1 rewrites it.
"""

import contextlib
import os
import re
import shutil
from xml.etree import ElementTree

import pytest
import Xlib.error
from Xlib import X

from harness import (
    FIXTURES,
    ROOT,
    Desktop,
    Person,
    actions,
    apps,
    assert_completed,
    pb,
    picture,
    wait_until,
)

DESKTOPS = {
    "openbox": {},
    "xfwm4": {"window_manager": "xfwm4"},
    "xorg": {"xorg": True, "size": (1600, 1000)},
}
NAMES = {
    "chromium": "Chromium",
    "firefox": "Firefox",
    "gtk3": "GTK 3",
    "gtk4": "GTK 4",
    "qt": "Qt 6",
    "tk": "Tk",
    "xterm": "xterm",
    "calc": "LibreOffice",
}
COLUMNS = ("click", "double_click", "right_click", "hover", "drag", "wheel", "text", "chord")
TEXT = "Hello, Wörld: 你好 ~{1}"


@pytest.fixture(scope="module", params=DESKTOPS)
def desktop(request):
    with Desktop(**DESKTOPS[request.param]) as desktop:
        yield desktop


class Driver:
    """Acts on one window, and remembers the route of each column."""

    def __init__(self, client, desktop, app):
        self.client, self.app, self.routes = client, app, {}
        displays = client.call("GetDesktop").displays
        if len(displays) > 1:
            left = int(max(display.bounds.x for display in displays))
            desktop.x.create_resource_object("window", app.id).configure(x=left + 40, y=40)
            desktop.x.sync()
            wait_until(lambda: self.observe().window.bounds.x >= left, "the second output")
        self.pad = wait_until(self.find_pad, "the pad")

    def find_pad(self):
        return apps.find_pad(picture(self.observe()))

    def observe(self):
        return self.client.observe(self.app)

    def do(self, column, *steps):
        result = self.client.act(self.observe(), *steps, allow_content_change=True)
        assert_completed(result)
        if column:
            self.routes[column] = result.steps[0].route

    def at(self, x, y):
        return self.pad[0] + x, self.pad[1] + y

    def check_the_docs(self, toolkit):
        page = ROOT / "docs/input.md"
        cells = [NAMES[toolkit], *(self.routes[column].split("_")[0] for column in COLUMNS)]
        row = f"| {' | '.join(cells)} |"
        if os.environ.get("BACKSEAT_WRITE_DOCS"):
            page.write_text(re.sub(rf"(?m)^\| {cells[0]} \|.*$", row, page.read_text(), count=1))
        assert row in page.read_text().splitlines()


@pytest.mark.parametrize("toolkit", [name for name in NAMES if name != "calc"])
def test_each_gesture_reaches_a_covered_probe_once(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        driver = Driver(client, desktop, app)
        at = driver.at
        with Person(desktop) as person:
            app.clear()
            with person.working():
                driver.do("text", actions.type_text(TEXT))
                driver.do("chord", actions.key("ctrl+l"))
                driver.do("click", actions.click(*at(30, 20)))
                driver.do("double_click", actions.click(*at(90, 40), count=2))
                driver.do("right_click", actions.click(*at(150, 60), button=pb.BUTTON_RIGHT))
                driver.do("drag", actions.drag(at(40, 100), at(200, 140), at(350, 110)))
                driver.do(None, actions.scroll(*at(250, 50), dy=1))
                notch = app.wait_for("wheel")[0].dy
                driver.do("wheel", actions.scroll(*at(250, 50), dy=3))
                driver.do("hover", actions.move(*at(300, 80)))
                app.wait_for("hover", x=300, y=80)
            person.assert_undisturbed()

        def record(kind, *fields):
            return [tuple(getattr(event, f) for f in fields) for event in app.events(kind)]

        assert app.value("Name") == TEXT
        assert record("chord", "chord") == [("ctrl+l",)]
        assert record("click", "x", "y") == [(30, 20), (90, 40), (90, 40)]
        # A terminal tells its program of the two clicks only.
        assert record("double_click", "x", "y") == [(90, 40)] * (toolkit != "xterm")
        assert record("right_click", "x", "y") == [(150, 60)]
        assert record("drag", "x", "y", "to_x", "to_y") == [(40, 100, 350, 110)]
        # Browsers count in pixels, and may join notches.
        assert notch > 1 if toolkit in apps.BROWSERS else notch == 1
        assert sum(event.dy for event in app.events("wheel")) == pytest.approx(4 * notch)
        driver.check_the_docs(toolkit)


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


def test_each_gesture_reaches_a_covered_spreadsheet_once(desktop, client):
    path = shutil.copy(FIXTURES / "matrix.fods", desktop.home)
    with apps.calc(desktop, path) as app:
        driver = Driver(client, desktop, app)
        # The sheet is drawn before the toolbars push it down.
        driver.pad = wait_until(
            lambda: (pad := driver.find_pad()) and pad[1] > 150 and pad, "toolbars"
        )

        def cell(column, row):
            _, _, width, height = driver.pad
            return driver.at((column + 0.5) * width / 4, (row + 0.5) * height / 4)

        def count_pixels(colour):
            return {rgb: n for n, rgb in picture(driver.observe()).getcolors(1 << 24)}.get(
                colour, 0
            )

        with Person(desktop) as person:
            with person.working():
                driver.do("click", actions.click(*cell(1, 1)))
                driver.do("text", actions.type_text("Größe 你好\n"))
                # Editing keeps the cell's text, where typing after a click would replace it.
                driver.do("double_click", actions.click(*cell(1, 1), count=2))
                driver.do(None, actions.key("End"), actions.type_text(" 2\n"))
                driver.do("drag", actions.drag(cell(3, 0), cell(3, 3)))
                driver.do(None, actions.type_text("7"), actions.key("alt+Enter"))
                comment_colour = (255, 255, 192)
                assert count_pixels(comment_colour) < 500
                driver.do("hover", actions.move(*cell(2, 2)))
                wait_until(lambda: count_pixels(comment_colour) > 500, "the comment to show")
                driver.do("wheel", actions.scroll(*cell(0, 0), dy=2))
                driver.do(None, actions.click(*cell(0, 0)), actions.type_text("9\n"))
                driver.do("chord", actions.key("ctrl+s"))
                wait_until(lambda: "Größe" in (desktop.home / "matrix.fods").read_text(), "a save")
                assert not has_menu(desktop)
                driver.do("right_click", actions.click(*cell(1, 1), button=pb.BUTTON_RIGHT))
                wait_until(lambda: has_menu(desktop), "the context menu")
            assert person.has_devices()
            person.assert_undisturbed()

        dragged = {(3, row): "7" for row in range(4)}
        assert read_cells(path) == {(1, 1): "Größe 你好 2", **dragged, (0, 6): "9"}
        driver.check_the_docs("calc")
