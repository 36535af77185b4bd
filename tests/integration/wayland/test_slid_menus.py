"""A menu that the compositor has moved to keep it on the screen."""

import contextlib
import subprocess

import pytest

from harness import apps, wait_until
from harness.elements import centre, find, observe_tree

pytestmark = pytest.mark.unguarded


@pytest.mark.parametrize("desktop", ["sway"], indirect=True)
@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_its_items_are_where_it_is(desktop, client, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        x, y = centre(find(observe_tree(client, app, "menuitem", "File"), "menuitem", "File"))
        top = desktop.size[1] - round(y) - 20
        place = f"border none, move absolute position 0 {top}"
        subprocess.run(["swaymsg", place], env=desktop.env, check=True)

        def opens_menu():
            """Until the window has moved, the click falls on the bare desktop."""
            desktop.click(round(x), top + round(y))
            with contextlib.suppress(TimeoutError):
                return wait_until(lambda: client.observe(app).popups, timeout=5)

        wait_until(opens_menu, "the menu")

        def has_items_in_place():
            seen = observe_tree(client, app, "menuitem", "Open")
            bar = find(seen, "menuitem", "File").bounds
            menu = [popup for popup in seen.popups if popup.y < bar.y]
            ys = [centre(find(seen, "menuitem", name))[1] for name in ("Open", "Recent")]
            return menu and menu[0].y < ys[0] < ys[1] < menu[0].y + menu[0].height

        wait_until(has_items_in_place, "the items to be on the menu, above the bar")
