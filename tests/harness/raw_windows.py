"""Windows that no toolkit would make, from an X connection of the test's own."""

import Xlib.display
from Xlib import X, Xutil

from harness.waiting import wait_until


class RawWindows:
    """Never answers an event, like an app that has hung. Closing it closes its windows."""

    def __init__(self, desktop):
        self.x = Xlib.display.Display(desktop.display)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.x.close()

    def open(self, rect, title=b"Raw", border=0, depth=24, prepare=None, **attributes):
        """Takes create_window's attributes. `prepare` gets the window before it is mapped."""
        screen = self.x.screen()
        if attributes.get("window_class") == X.InputOnly:
            depth = 0
        elif depth != screen.root_depth:
            visual = next(d for d in screen.allowed_depths if d.depth == depth).visuals[0].visual_id
            colormap = screen.root.create_colormap(visual, X.AllocNone)
            attributes |= {"visual": visual, "colormap": colormap, "border_pixel": 0}
        window = screen.root.create_window(*rect, border, depth, **attributes)
        window.set_wm_class("raw", "Raw")
        window.set_wm_normal_hints(
            flags=Xutil.USPosition | Xutil.USSize | Xutil.PWinGravity, win_gravity=X.StaticGravity
        )
        self.set_text(window, "WM_NAME", "STRING", title)
        if prepare:
            prepare(window)
        window.map()
        wait_until(lambda: window.get_attributes().map_state == X.IsViewable, "the window to show")
        return window

    def set_text(self, window, name, kind, text):
        window.change_property(self.x.get_atom(name), self.x.get_atom(kind), 8, text)
        self.x.sync()

    def origin(self, window):
        point = self.x.screen().root.translate_coords(window, 0, 0)
        return point.x, point.y
