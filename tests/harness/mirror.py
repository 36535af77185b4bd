"""`backseat mirror` on a test's desktop, as the X server and a person's hand meet it."""

import contextlib
import subprocess
from typing import NamedTuple

import PIL.Image
import Xlib.error
from Xlib import X
from Xlib.ext import shape, xtest

from harness.paths import BIN
from harness.waiting import PATIENCE, wait_until

# Around a tile, in its window.
MARGIN = 20


class Tile(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def at(self, x, y):
        """A point on the desktop; a negative number counts from the far edge."""
        return self.x + x % self.width, self.y + y % self.height

    @property
    def middle(self):
        return self.at(self.width // 2, self.height // 2)

    def control(self, name):
        """Of a tile that rests on the right."""
        return self.at({"stop": -74, "hide": -46, "close": -18}[name], 18)


def screenshot(desktop, x, y, width, height):
    """What the person sees there."""
    data = desktop.x.screen().root.get_image(x, y, width, height, X.ZPixmap, 0xFFFFFFFF).data
    return PIL.Image.frombytes("RGB", (width, height), data, "raw", "BGRX")


class Mirror:
    """Runs the command with these flags, or else `command`."""

    def __init__(self, server, *flags, command=None):
        self.desktop = server.desktop
        self._x = self.desktop.x
        self.parent = self._x.screen().root
        command = command or [BIN / "backseat", "mirror", "--socket", server.socket, *flags]
        self.process = self.desktop.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.desktop.end(self.process)
        wait_until(lambda: not self.windows(), "the tiles to go")

    def exit_code(self):
        return self.process.wait(PATIENCE)

    def windows(self):
        """Each tile's X window, from the top of the screen down."""
        found = {}
        with contextlib.suppress(Xlib.error.BadWindow):
            for window in self.parent.query_tree().children:
                with contextlib.suppress(Xlib.error.BadWindow, Xlib.error.BadDrawable):
                    shown = window.get_attributes().map_state == X.IsViewable
                    if shown and window.get_wm_name() == "Backseat mirror":
                        size = window.get_geometry()
                        place = self._x.screen().root.translate_coords(window, MARGIN, MARGIN)
                        sides = size.width - 2 * MARGIN, size.height - 2 * MARGIN
                        found[window] = Tile(place.x, place.y, *sides)
        return dict(sorted(found.items(), key=lambda item: item[1].y))

    def tiles(self):
        return list(self.windows().values())

    def expect(self, *tiles):
        """Waits until the tiles are exactly these, and returns the last."""
        with contextlib.suppress(TimeoutError):
            return wait_until(lambda: self.tiles() == list(tiles)) and tiles and Tile(*tiles[-1])
        raise AssertionError(f"the tiles are {self.tiles()}, not {tiles}")

    def colour(self, point):
        return screenshot(self.desktop, *point, 1, 1).getpixel((0, 0))

    def expect_colour(self, point, colour, within=3):
        def is_close():
            return (
                max(abs(a - b) for a, b in zip(self.colour(point), colour, strict=True)) <= within
            )

        with contextlib.suppress(TimeoutError):
            return wait_until(is_close)
        raise AssertionError(f"{point} has the colour {self.colour(point)}, not {colour}")

    def takes_input(self):
        return any(w.shape_get_rectangles(shape.SK.Input).rectangles for w in self.windows())

    def hover(self, point):
        """Moves the real pointer there, and waits until a click would go to a tile."""
        self.hand(point)
        wait_until(lambda: self.parent.query_pointer().child in self.windows(), "the hover")

    def click(self, point):
        self.hover(point)
        self.hand("press", "release")

    def hand(self, *steps):
        """Real pointer events: "press", "release", a point, or a pause in milliseconds.

        The X server itself makes the pauses, so a busy machine can hardly stretch them.
        """
        pause = 0
        for step in steps:
            if isinstance(step, int):
                pause = step
                continue
            if isinstance(step, str):
                kind = {"press": X.ButtonPress, "release": X.ButtonRelease}[step]
                xtest.fake_input(self._x, kind, 1, time=pause)
            else:
                xtest.fake_input(self._x, X.MotionNotify, x=step[0], y=step[1], time=pause)
            pause = 0
        self._x.sync()
