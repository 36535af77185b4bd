"""Seeded random batches for a probe's pad and its field Name."""

import dataclasses

from harness import actions, apps
from harness.gestures import WITHOUT_PASTE_KEY
from harness.protos import pb

# Plain, shifted, missing from the layout, and above U+FFFF.
_ALPHABETS = ("abcxyz 019,.-", 'ABZ!>"{~_', "öéßЖ你好€", "😀𝄞")
# None of them edits a field, or is a browser's own.
_CHORDS = ("ctrl+l", "ctrl+r", "ctrl+s")
_BUTTONS = {"left": pb.BUTTON_LEFT, "middle": pb.BUTTON_MIDDLE, "right": pb.BUTTON_RIGHT}
# Further apart than any toolkit's double click reaches, or a terminal's cell.
_APART = 40


@dataclasses.dataclass(frozen=True)
class Gesture:
    """One gesture. `calls` builds its steps: each is a name in `actions`, arguments and fields.

    Points are tuples, relative to the pad. The rest is what any app must record of the gesture.
    """

    calls: tuple
    text: str = ""
    # Clicks and drags.
    presses: int = 0
    chords: int = 0
    turns: bool = False
    hover: tuple | None = None

    def steps(self, origin):
        def placed(point):
            return origin[0] + point[0], origin[1] + point[1]

        for name, arguments, fields in self.calls:
            if name == "drag":
                arguments = map(placed, arguments)
            elif isinstance(arguments[0], tuple):
                arguments = placed(arguments[0])
            if "button" in fields:
                fields = fields | {"button": _BUTTONS[fields["button"]]}
            yield getattr(actions, name)(*arguments, **fields)

    def __str__(self):
        def spell(name, arguments, fields):
            named = [f"{field}={value!r}" for field, value in fields.items() if value]
            return f"{name}({', '.join([*map(repr, arguments), *named])})"

        return ", ".join(spell(*call) for call in self.calls)


def _call(name, *arguments, **fields):
    return name, arguments, fields


def click_at(point):
    return Gesture((_call("click", point),), presses=1)


class RandomBatches:
    """The same `random` and toolkit give the same batches."""

    def __init__(self, random, toolkit, sideways=True):
        self._sideways = sideways
        self._random = random
        self._toolkit = toolkit
        self._terminal = toolkit in apps.TERMINALS
        self._last_points = []

    def next(self):
        """One to five gestures."""
        kinds = [self._click, self._text] * 2
        kinds += [
            self._drag,
            self._wheel,
            self._chord,
            self._text if self._toolkit in WITHOUT_PASTE_KEY else self._paste,
            self._held_button,
            self._held_key,
        ]
        batch = [self._random.choice(kinds)() for _ in range(self._random.randint(1, 4))]
        # Only at the end, since an app may join a move with the next.
        if self._random.random() < 0.25:
            point = self._point()
            batch.append(Gesture((_call("move", point),), hover=point))
        return batch

    def _point(self):
        while True:
            x, y = self._random.randrange(10, 390), self._random.randrange(10, 150)
            if all(max(abs(x - a), abs(y - b)) > _APART for a, b in self._last_points):
                self._last_points = [*self._last_points[-3:], (x, y)]
                return x, y

    def _modifiers(self, wheel=False):
        """Alt with a button is the window manager's, and a terminal keeps nearly all for itself."""
        if self._terminal:
            return self._random.choice([[], ["ctrl"]]) if wheel else []
        return self._random.choice([[], [], ["ctrl"], ["shift"], ["ctrl", "shift"]])

    def _string(self):
        alphabets = self._random.choices(
            _ALPHABETS, weights=(8, 6, 4, 1), k=self._random.randint(1, 3)
        )
        return "".join(self._random.choices("".join(alphabets), k=self._random.randint(1, 10)))

    def _click(self):
        button = self._random.choice(["left", "left", "left", "middle", "right"])
        count = self._random.choice([1, 1, 2, 3]) if button == "left" else 1
        # With Shift, Firefox opens its own menu whatever the page says.
        held = [name for name in self._modifiers() if (button, name) != ("right", "shift")]
        call = _call("click", self._point(), button=button, count=count, modifiers=held)
        return Gesture((call,), presses=count)

    def _drag(self):
        path = [self._point() for _ in range(self._random.randint(2, 4))]
        return Gesture((_call("drag", *path, modifiers=self._modifiers()),), presses=1)

    def _wheel(self):
        # Swing has no sideways wheel on X11, even from a real mouse.
        upright = self._terminal or self._toolkit == "swing" or not self._sideways
        axis = "dy" if upright else self._random.choice(["dy", "dy", "dx"])
        notches = {axis: self._random.choice([-3, -1, 1, 2, 5])}
        call = _call("scroll", self._point(), **notches, modifiers=self._modifiers(wheel=True))
        return Gesture((call,), turns=True)

    def _text(self):
        text = self._string()
        return Gesture((_call("type_text", text),), text=text)

    def _paste(self):
        # FLTK drops the spaces at the end of a pasted line.
        text = self._string().replace(" ", "_")
        return Gesture((_call("paste", text),), text=text)

    def _chord(self):
        chords = _CHORDS if self._terminal else (*_CHORDS, "ctrl+shift+l")
        return Gesture((_call("key", self._random.choice(chords)),), chords=1)

    def _held_button(self):
        start, middle, end = (self._point() for _ in range(3))
        calls = _call("button_down", start), _call("move", middle), _call("button_up", end)
        return Gesture(calls, presses=1)

    def _held_key(self):
        inner = self._random.choice(["key", "scroll", *["click"] * (not self._terminal)])
        if inner == "key":
            gesture = Gesture((_call("key", "l"),), chords=1)
        elif inner == "scroll":
            gesture = Gesture((_call("scroll", self._point(), dy=2),), turns=True)
        else:
            gesture = click_at(self._point())
        calls = (_call("key_down", "ctrl"), *gesture.calls, _call("key_up", "ctrl"))
        return dataclasses.replace(gesture, calls=calls)
