"""The tests' side of fixtures/plain_app.py."""

import json
import subprocess
import sys
import threading
from types import SimpleNamespace

from harness.paths import FIXTURES
from harness.waiting import read_line, wait_until

INPUT = ("button_press", "button_release", "key_press", "key_release", "motion")


class PlainWindow:
    """One window of a PlainApp. Each method returns once its effect shows at the X server.

    Rectangles are (x, y, width, height), colours 0xRRGGBB.
    """

    def __init__(self, app, window_id):
        self.app = app
        self.id = window_id

    def _ask(self, command, **arguments):
        return self.app.ask(command, window=self.id, **arguments)

    def bounds(self):
        """On the desktop, without the window manager's frame."""
        return tuple(self._ask("bounds"))

    def move(self, x, y):
        self._ask("configure", x=x, y=y)
        wait_until(lambda: self.bounds()[:2] == (x, y), "the window to move")

    def resize(self, width, height):
        self._ask("configure", width=width, height=height)
        wait_until(lambda: self.bounds()[2:] == (width, height), "the window to be resized")

    def retitle(self, title):
        self._ask("retitle", title=title)

    def map(self):
        self._ask("map")
        wait_until(lambda: self._ask("is_viewable"), "the window to show")

    def unmap(self):
        self._ask("unmap")
        wait_until(lambda: not self._ask("is_viewable"), "the window to be withdrawn")

    def minimize(self):
        self._ask("minimize")
        wait_until(lambda: not self._ask("is_viewable"), "the window to be minimized")

    def close(self):
        self._ask("close")

    def paint(self, rect, colour):
        self._ask("paint", rect=rect, colour=colour)

    def label(self, x, y, text):
        """Black on white in a font of 6 by 13, with its top left corner at the point."""
        self._ask("label", x=x, y=y, text=text)

    def blink_caret(self, x, y, period=0.25):
        self._ask("animate", rect=(x, y, 1, 16), colours=(0, 0xFFFFFF), period=period)

    def animate(self, rect, period=0.03):
        colours = [step * 0x3B1D67 & 0xFFFFFF for step in range(251)]
        self._ask("animate", rect=rect, colours=colours, period=period)

    def await_frames(self, count):
        """Returns once this window's animations have drawn so many more frames."""
        goal = self._ask("count_frames") + count
        wait_until(lambda: self._ask("count_frames") >= goal, "the animation to run")

    def stop_animating(self):
        self._ask("stop_animating")

    def set_type(self, name):
        """The end of a _NET_WM_WINDOW_TYPE, such as "dock"."""
        self._ask("set_type", name=name)

    def set_opacity(self, opacity):
        self._ask("set_opacity", opacity=opacity)

    def claim_pid(self, pid):
        self._ask("claim_pid", pid=pid)

    def grab_pointer(self, device=None):
        self._ask("grab_pointer", device=device)

    def open_popup(self, rect, **options):
        """An override-redirect menu; `rect` is relative to this window."""
        x, y, _, _ = self.bounds()
        defaults = {"title": None, "kind": "popup_menu", "colour": 0xFFFF00, "owner": self.id}
        placed = (x + rect[0], y + rect[1], *rect[2:])
        return self.app.open_window(rect=placed, override_redirect=True, **defaults | options)

    def open_dialog(self, title="Dialog", rect=(300, 300, 300, 200), modal=True, **options):
        return self.app.open_window(
            title=title, rect=rect, kind="dialog", owner=self.id, modal=modal, **options
        )

    def on_click(self, command, **arguments):
        """Has the app run one of its own commands at the next button release here."""
        self._ask("on_click", then={"command": command, **arguments})


class PlainApp(PlainWindow):
    """An app without a toolkit, and its first window. The options are open_window's."""

    def __init__(self, desktop, title="Plain", app="PlainApp", **options):
        self.desktop = desktop
        self.process = desktop.spawn(
            [sys.executable, FIXTURES / "plain_app.py", app],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.pid = self.process.pid
        self._lock = threading.Lock()
        self._events = []
        super().__init__(self, self.open_window(title=title, **options).id)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.quit()

    def quit(self):
        self.desktop.end(self.process)

    def ask(self, command, **arguments):
        with self._lock:
            self.process.stdin.write(json.dumps({"command": command, **arguments}).encode() + b"\n")
            self.process.stdin.flush()
            return json.loads(read_line(self.process.stdout, "the plain app"))

    def open_window(self, **options):
        """Takes title, rect, colour, kind, owner, modal, override_redirect, ping and known.

        With known=False it does not say that it takes sent events.
        """
        window = PlainWindow(self, self.ask("open_window", **options))
        window.map()
        return window

    def events(self, *kinds):
        """What arrived since clear(): of these kinds, or else buttons, keys and motion.

        This is a barrier: it holds every event that the X server had when it was called.
        Each has kind, window and read_at; all but focus_in and focus_out have x, y, root_x,
        root_y, state, time and sent; buttons have button; keys have keycode, keysym and text.
        """
        self._events += [SimpleNamespace(**event) for event in self.ask("take_events")]
        return [event for event in self._events if event.kind in (kinds or INPUT)]

    def clear(self):
        self.events()
        self._events.clear()

    def clicks(self):
        """Each button press as (x, y, button)."""
        return [(event.x, event.y, event.button) for event in self.events("button_press")]

    def text(self):
        return "".join(event.text for event in self.events("key_press"))
