"""A headless Wayland session, and someone who works in it."""

import contextlib
import json
import re
import sys
import tempfile
import time
from pathlib import Path

import pytest

from harness.apps import Probe
from harness.compositors import COMPOSITORS
from harness.desktop import Desktop
from harness.paths import BIN, FIXTURES
from harness.person import PHRASE, typing_and_pointing
from harness.waiting import wait_until

# The others are long.
QUICK_COMPOSITOR = "sway"
EACH_COMPOSITOR = [
    pytest.param(name, marks=[] if name == QUICK_COMPOSITOR else pytest.mark.long)
    for name in COMPOSITORS
]

_RUN = [BIN / "backseat", "run", "--session"]
_WAYS = {
    "proxy": [*_RUN, "--"],
    "hidden": [*_RUN, "--hidden", "--"],
    "direct": [],
    "x11": [
        "env",
        "-u",
        "WAYLAND_DISPLAY",
        "XDG_SESSION_TYPE=x11",
        "GDK_BACKEND=x11",
        "QT_QPA_PLATFORM=xcb",
    ],
}
_KEY_TIME = 0.005
_LEFT_BUTTON = 0x110
_KEY_ROWS = {2: "1234567890", 16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm", 57: " "}
_KEYS = {key: first + i for first, row in _KEY_ROWS.items() for i, key in enumerate(row)}
_KEYS |= {"escape": 1, "enter": 28, "ctrl": 29, "shift": 42, "end": 107, "down": 108}


class WaylandDesktop(Desktop):
    """A Desktop on one of COMPOSITORS, with Xwayland. `devices` are the person's.

    The first Server on it must start before any App, and stay: only that knows of the windows.
    """

    def __init__(self, compositor=QUICK_COMPOSITOR, size=(1400, 1000), scale=1):
        self.compositor, self._scale = compositor, scale
        self._way = "proxy"
        self._lister = None
        super().__init__(size=size)

    @property
    def socket(self):
        return self.folder / "run" / self.env["WAYLAND_DISPLAY"]

    @contextlib.contextmanager
    def starting(self, way):
        """Meanwhile an App starts "hidden", "direct" without the proxy, or as an "x11" app."""
        self._way = way
        try:
            yield
        finally:
            self._way = "proxy"

    def person(self):
        return WaylandPerson(self)

    def app_command(self, command):
        return [*_WAYS[self._way], *command]

    def find_windows(self, title):
        self._lister = self._lister or self.server.client()
        windows = self._lister.windows({"title": title}, include_hidden=True)
        return [window.id for window in windows if window.hidden_reason in (0, 5)]

    def has_window(self, window_id):
        return window_id in self.find_windows("")

    def proxies(self):
        """Their pids."""
        return {int(file.stem) for file in Path(f"{self.socket}-backseat").glob("*.pixels")}

    def start_compositor(self, command, env=None):
        with (self.folder / "compositor.log").open("w") as log:
            self._compositor = self.spawn(command, env, stdout=log, stderr=log)

    def compositor_log(self):
        return (self.folder / "compositor.log").read_text(errors="replace")

    def await_compositor(self, condition):
        def is_ready():
            assert self._compositor.poll() is None, self.compositor_log()
            return condition()

        wait_until(is_ready, self.compositor)

    def _start(self, *_):
        sockets = Path("/tmp/.X11-unix")
        if not sockets.exists():
            sockets.mkdir()
            sockets.chmod(0o1777)
        self.env["XDG_SESSION_TYPE"] = "wayland"
        self._start_bus()
        self.devices = COMPOSITORS[self.compositor](self, self._scale)
        # It is asked to stop, so that it removes Xwayland's socket.
        self._processes.reverse()

    def press(self, chord):
        """With the person's keyboard: letters, digits and a few names, such as "ctrl+a"."""
        codes = [_KEYS[key] for key in chord.split("+")]
        for code, down in [
            *((code, True) for code in codes),
            *((code, False) for code in codes[::-1]),
        ]:
            self.devices.key(code, down)
            # GNOME's keys go through its input method, and a modifier would overtake them.
            time.sleep(_KEY_TIME)

    def type(self, text):
        for character in text:
            self.press(character)

    def click(self, x, y):
        self.devices.move(x, y)
        for down in (True, False):
            self.devices.button(_LEFT_BUTTON, down)


class WaylandPad(Probe):
    """fixtures/wayland_pad.py, with a record like PlainApp's."""

    def __init__(self, desktop):
        super().__init__(desktop, "pad")
        variables = Path(f"/proc/{self.process.pid}/environ").read_text()
        self.proxy = int(re.search(r"WAYLAND_DISPLAY=[^\0]*-(\d+)", variables)[1])

    def _command(self, _):
        return [sys.executable, FIXTURES / "wayland_pad.py", self.title, self._folder], {}

    def clicks(self):
        return [(event.x, event.y, 1) for event in self.events("button_press")]

    def text(self):
        return "".join(event.text for event in self.events("key_press"))


class WaylandPerson:
    """As Person. Their window has no proxy, covers the screen, and keeps its own record."""

    def __init__(self, desktop):
        self.desktop = desktop
        self._record = Path(tempfile.mkdtemp(dir=desktop.folder)) / "record"
        self._record.touch()
        self._seen = 0
        self._typed = ""
        command = [
            sys.executable,
            FIXTURES / "wayland_person.py",
            "The person",
            self._record.parent,
        ]
        self.process = desktop.spawn(command)
        self.take_seat()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()

    def leave(self):
        """The compositor then gives their keyboard to the window underneath."""
        self.desktop.end(self.process)

    def take_seat(self):
        """Waits for their window to have the focus; disturbances count from here."""
        wait_until(lambda: self._events("active")[-1:] == [True], "the person's focus")
        self._seen = len(self._events("active"))

    def text(self):
        return "".join(self._events("text")[-1:])

    def type(self, text):
        self._typed += text
        self.desktop.type(text)

    def copy(self):
        """Copies all that they have typed."""
        self.assert_undisturbed()
        self.desktop.press("ctrl+a")
        self.desktop.press("ctrl+c")
        self.desktop.press("end")
        self.type(" ")
        self.assert_undisturbed()

    def assert_pastes(self, text):
        self._typed += text
        self.desktop.press("ctrl+v")
        self.assert_undisturbed()

    def has_lost_focus(self):
        return False in self._events("active")[self._seen :]

    def disturbances(self):
        with contextlib.suppress(TimeoutError):
            wait_until(lambda: self.text() == self._typed, timeout=15)
        found = {
            "focus": self.has_lost_focus(),
            f"text: {self.text()!r} for {self._typed!r}": self.text() != self._typed,
        }
        return {name for name, is_so in found.items() if is_so}

    def assert_undisturbed(self):
        found = self.disturbances()
        assert not found, found

    # It is never away here.
    assert_has_focus = assert_undisturbed

    def assert_seat_given_back(self):
        self.take_seat()
        self.assert_undisturbed()

    def working(self, text=PHRASE, interval=0.03):
        return typing_and_pointing(self.type, self.desktop.devices.move, (700, 420), text, interval)

    def _events(self, kind):
        events = map(json.loads, self._record.read_bytes().split(b"\n")[:-1])
        return [event["value"] for event in events if event["kind"] == kind]
