"""One of each gesture for a probe, and what the probe must record of them."""

import collections
import contextlib

import pytest

from harness import actions, apps
from harness.client import picture
from harness.protos import pb
from harness.waiting import wait_until

TEXT = "Hello, Wörld: 你好 ~{1}"
PASTED = "Pästed"
WITHOUT_PASTE_KEY = ("xterm",)
# How long a record may lag behind the answer.
LAG = 15
_WITHOUT_DOUBLE_CLICK = (*apps.TERMINALS, "glfw")
# Alacritty takes the release of a wheel's button for a second notch.
_REPORTS_PER_NOTCH = {"alacritty": 2}


def for_keys(text, toolkit):
    """As much of a text as can be typed into the toolkit: Wine takes only what the layout has."""
    return text.encode("ascii", "ignore").decode() if toolkit == "wine" else text


def await_pad(client, app):
    """The pad in the app's picture, as (x, y, width, height), once it is drawn."""

    def find():
        pad = apps.find_pad(picture(client.observe(app)))
        # Swing first draws for a guessed frame, and then moves the pad into the corner.
        unsettled = pad and getattr(app, "toolkit", None) == "swing" and pad[:2] != (0, 0)
        return None if unsettled else pad

    return wait_until(find, "the pad")


class Gestures:
    """`steps` has the actions of each gesture. Each is to be delivered once, in any order."""

    def __init__(self, client, app):
        self._app = app
        left, top, _, _ = await_pad(client, app)

        def at(x, y):
            return left + x, top + y

        # A terminal keeps a click with a modifier for itself.
        self._shifted = [] if app.toolkit in apps.TERMINALS else [(220, 20)]
        self._text = for_keys(TEXT, app.toolkit)
        self.steps = {
            "Text": [actions.type_text(self._text)],
            "Chord": [actions.key("ctrl+l")],
            "Paste": [actions.paste(PASTED)],
            "Click": [actions.click(*at(30, 20))],
            "Double click": [actions.click(*at(90, 40), count=2)],
            "Right click": [actions.click(*at(150, 60), button=pb.BUTTON_RIGHT)],
            "Drag": [actions.drag(at(40, 100), at(200, 140), at(350, 110))],
            "Wheel": [actions.scroll(*at(250, 50), dy=3)],
            "With modifiers": [
                *(actions.click(*at(*point), modifiers=["shift"]) for point in self._shifted),
                actions.scroll(*at(300, 50), dy=-1, modifiers=["ctrl"]),
            ],
            "Hover": [actions.move(*at(300, 80))],
        }
        if app.toolkit in WITHOUT_PASTE_KEY:
            del self.steps["Paste"]

    def assert_recorded(self, delivered):
        """Waits for the record to show these gestures, delivered in this order, and no others."""
        expected = self._expected(delivered)
        with contextlib.suppress(TimeoutError):
            wait_until(lambda: self._recorded() == expected, timeout=LAG)
        assert (recorded := self._recorded()) == expected, {
            kind: f"{recorded[kind]!r} in place of {wanted!r}"
            for kind, wanted in expected.items()
            if recorded[kind] != wanted
        }

    def _expected(self, delivered):
        toolkit, snap = self._app.toolkit, self._app.snap

        def of(gesture, *records):
            return list(records) if gesture in delivered else []

        # Browsers count in pixels.
        notch = (
            pytest.approx(120, rel=0.2)
            if toolkit in apps.BROWSERS
            else _REPORTS_PER_NOTCH.get(toolkit, 1)
        )
        twice = of("Double click", (*snap(90, 40), []))
        return {
            "text": "".join(
                {"Text": self._text, "Paste": PASTED}.get(name, "") for name in delivered
            ),
            "chord": of("Chord", "ctrl+l"),
            "click": of("Click", (*snap(30, 20), []))
            + 2 * twice
            + of("With modifiers", *((*point, ["shift"]) for point in self._shifted)),
            "double_click": [] if toolkit in _WITHOUT_DOUBLE_CLICK else twice,
            "right_click": of("Right click", (*snap(150, 60), [])),
            "middle_click": [],
            "drag": of("Drag", (*snap(40, 100), [], *snap(350, 110))),
            "wheel": of("Wheel", ((), notch)) + of("With modifiers", (("ctrl",), notch)),
            "hover": "Hover" in delivered,
        }

    def _recorded(self):
        app = self._app

        def places(kind, *more):
            fields = ("x", "y", "modifiers", *more)
            return sorted(tuple(getattr(e, name) for name in fields) for e in app.events(kind))

        turned = collections.Counter()
        for event in app.events("wheel"):
            turned[tuple(event.modifiers)] += event.dy
        return {
            "text": app.value("Name") or "",
            # Most probes record their paste key too.
            "chord": [e.chord for e in app.events("chord") if e.chord != "ctrl+v"],
            **{
                kind: places(kind)
                for kind in ("click", "double_click", "right_click", "middle_click")
            },
            "drag": places("drag", "to_x", "to_y"),
            "wheel": [(held, dy / (-1 if held else 3)) for held, dy in sorted(turned.items())],
            "hover": (*app.snap(300, 80), []) in places("hover"),
        }
