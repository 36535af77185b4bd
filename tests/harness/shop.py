"""One window in six toolkits, whose content a test changes under the agent's hand."""

import contextlib
import json
import sys
import threading
import urllib.parse

from harness.apps import Probe, find_pad
from harness.client import picture
from harness.paths import FIXTURES
from harness.waiting import repeating, wait_until

PLACES = {
    "delete": (10, 10, 90, 34),
    "clock": (770, 14, 110, 24),
    "list": (10, 60, 420, 240),
    "news": (680, 120, 190, 24),
    "amount": (20, 330, 300, 24),
    "note": (20, 360, 240, 34),
    "save": (280, 364, 120, 26),
    "confirm": (20, 410, 120, 36),
    "spinner": (160, 416, 24, 24),
    "help": (220, 410, 90, 36),
    "counter": (770, 515, 110, 24),
}
CUSTOMERS = [f"customer-{number}" for number in range(100)]
START = {
    "delete": "Delete",
    "clock": "12:00:00",
    "rows": CUSTOMERS[:8],
    "selected": 1,
    "news": "No news",
    "amount": "Pay $10.00 to Bil",
    "focus": "note",
    "note": "",
    "save": False,
    "confirm": "Confirm",
    "spinner": False,
    "help": "Help",
    "counter": "8 orders",
}


class Shop(Probe):
    """Has the parts of PLACES. It records a press, with the part's name, for a click on a button
    or the list and for Enter in the note."""

    def __init__(self, desktop, toolkit):
        self._origin = (0, 0)
        self._lock = threading.Lock()
        super().__init__(desktop, toolkit)

    def _url(self):
        query = urllib.parse.urlencode({"title": self.title, "places": json.dumps(PLACES)})
        return f"{self._pages.url}/shop.html?{query}"

    def _command(self, _desktop):
        (self._folder / "places.json").write_text(json.dumps(PLACES))
        return [sys.executable, FIXTURES / "shop.py", self.title, self._folder, self.toolkit], {}

    def find_origin(self, client):
        """Call once: in a browser the parts begin below its bars."""
        if self._pages:
            self._origin = wait_until(lambda: find_pad(picture(client.observe(self))))[:2]

    def centre(self, part):
        """In the window. "row N" is a part too."""
        if part.startswith("row "):
            x, y, width, _ = PLACES["list"]
            y, height = y + 28 * int(part[4:]), 28
        else:
            x, y, width, height = PLACES[part]
        return self._origin[0] + x + width // 2, self._origin[1] + y + height // 2

    def show(self, **parts):
        with self._lock:
            self.command(json.dumps(parts))

    def presses(self):
        return [event.name for event in self.events("press")]

    @contextlib.contextmanager
    def ticking(self, parts_at, period=1.0):
        """Shows parts_at(1), parts_at(2) and so on. Gives a function that waits for more ticks."""
        ticks = []

        def tick():
            number = len(ticks) + 1
            self.show(**parts_at(number))
            ticks.append(number)

        def await_ticks(more):
            goal = len(ticks) + more
            wait_until(lambda: len(ticks) >= goal, "the ticks")

        with repeating(tick, period):
            yield await_ticks
