"""What the adapters share: a screen of one size, a cursor, and failures that a model can act on."""

import base64
import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from backseat import actions, pb
from backseat.actions import Point
from backseat.desktop import Desktop
from backseat.errors import ActionError, BackseatError, RefusedError, RpcError
from backseat.models.calls import CallError
from backseat.models.enlarge import enlarged
from backseat.view import View

Confirm = Callable[[str], bool]
"""Shows a person the model's safety warning or its call, and returns whether they consent."""

PIXELS_PER_NOTCH = 100
_LEAST_EDGE = 16
# In base64 this stays under the 5 MB that some clouds allow.
_MOST_IMAGE_BYTES = 3_700_000
_TRIES_IN_A_CHAIN = 3
_LONGEST_WARNING = 2000
_MODIFIERS = {"shift", "ctrl", "control", "alt", "option", "cmd", "command", "super", "win", "meta"}
_LOOK_AGAIN = "The screen has changed; take a screenshot."
_GIVE_UP = "Do not try again or look for another way. Tell the user."
_ADVICE = {
    "STOPPED": f"A person has stopped all input. {_GIVE_UP}",
    "POLICY_DENIED": f"This is not allowed. {_GIVE_UP}",
    "APPROVAL_DENIED": f"A person has said no. {_GIVE_UP}",
    "APPROVAL_TIMED_OUT": f"This needs a person's yes, and none came. {_GIVE_UP}",
    "TAKEN_OVER": "A person has taken over. Wait, then take a screenshot.",
    "BLOCKED_BY_DIALOG": "A dialog has opened. Take a screenshot, and deal with it first.",
    "POINT_OUTSIDE": "That point is not on the window. Give one that is.",
    "BACKGROUND_UNAVAILABLE": "This input cannot reach the window. Try another way.",
    "APP_UNRESPONSIVE": "The app does not respond. Wait, then take a screenshot.",
    "WINDOW_CLAIMED": f"Another agent has this window. {_GIVE_UP}",
}


class DeclinedError(BackseatError):
    """A safety check forbade the turn, or a person did not consent. The action has not run."""


def _declined(warning: str) -> DeclinedError:
    return DeclinedError(f"the model's safety check was not confirmed: {warning!r}")


def notches(pixels: float) -> int:
    """Any distance at all turns the wheel."""
    turns = max(1, round(abs(pixels) / PIXELS_PER_NOTCH)) if pixels else 0
    return int(math.copysign(turns, pixels))


def chord(keys: Sequence[str], hold: float = 0) -> list[pb.Action]:
    """Keys that are down together. Of several that are no modifiers, all but the last are held."""
    if not keys:
        raise CallError("Give at least one key.")
    modifiers = [key for key in keys if key.lower().split("_")[0].strip() in _MODIFIERS]
    *others, last = [key for key in keys if key not in modifiers] or [modifiers.pop()]
    if not others:
        return [actions.press_key("+".join([*modifiers, last]), hold=hold)]
    held = [*modifiers, *others]
    press = actions.press_key(last, hold=hold)
    return [*map(actions.key_down, held), press, *map(actions.key_up, reversed(held))]


@dataclass(frozen=True)
class ImageLimit:
    """The largest image that a model's API takes as it is."""

    edge: int
    pixels: int

    def factor(self, width: float, height: float) -> float:
        """By which an image of this size just fills the limit."""
        return min(self.edge / max(width, height), math.sqrt(self.pixels / (width * height)))

    def fit(self, width: float, height: float) -> tuple[int, int]:
        factor = min(1, self.factor(width, height))
        return max(_LEAST_EDGE, int(width * factor)), max(_LEAST_EDGE, int(height * factor))


def _encoded(png: bytes) -> str:
    return base64.b64encode(png).decode()


def _filling(limit: ImageLimit, image: pb.Image) -> bytes:
    """The image scaled up to the limit, unless that takes too many bytes."""
    factor = limit.factor(image.width, image.height)
    width, height = int(image.width * factor), int(image.height * factor)
    if width <= image.width and height <= image.height:
        return image.data
    png = enlarged(image.data, width, height)
    return png if len(png) <= _MOST_IMAGE_BYTES else image.data


def _carried(point: Point, source: pb.Observation, target: pb.Observation) -> Point:
    """The same place on the desktop, in the pixels of another image."""
    then, now = source.frame, target.frame
    if then == now:
        return point
    return (
        (then.bounds.x + point[0] / then.scale - now.bounds.x) * now.scale,
        (then.bounds.y + point[1] / then.scale - now.bounds.y) * now.scale,
    )


class Computer:
    """Shows a view, or the modal dialog in front of it, as PNG images of one `size`.

    Points are pixels of the last screenshot before the turn. Actions raise
    CallError; a screenshot raises RpcError once there is nothing left to show.
    """

    def __init__(
        self,
        desktop: Desktop,
        view: View,
        limit: ImageLimit,
        size: tuple[int, int] | None,
        foreground: bool,
    ) -> None:
        first = view.observation
        self.size = size or limit.fit(first.image.width, first.image.height)
        info = desktop.info()
        self.is_mac = info.platform == "macos"
        self._has_approvers = info.has_approvers
        self._warning: str | None = None
        self._approved = self._denied = False
        self.stopped = False
        self._desktop = desktop
        self._limit = limit
        self._foreground = foreground
        self._owner = first.window
        self._main = self._view = self._on_canvas(view.options)
        self._chained = False
        # The screenshot that the model had when it made its calls, the newest screenshot, and the
        # observation that the next action spends.
        self._shown = self._newest = self._aimed = self._view.observe()
        self.cursor: Point = self.centre()

    def centre(self) -> Point:
        """Of the picture, which the padding is no part of."""
        frame = self._shown.frame
        return frame.bounds.width * frame.scale // 2, frame.bounds.height * frame.scale // 2

    def title(self) -> str:
        return self._newest.window.title

    def consent(self, confirm: Confirm | None, warnings: Sequence[str]) -> str | None:
        """Raises unless `confirm` agrees. Without one, gives what to ask an approver."""
        if confirm is None and self._has_approvers and warnings:
            return "\n".join(warnings)[:_LONGEST_WARNING]
        for warning in warnings:
            if confirm is None or not confirm(warning):
                raise _declined(warning)
        return None

    @contextlib.contextmanager
    def approving(self, warning: str | None) -> Iterator[None]:
        """With a warning, each batch in the block waits for a yes, and a no or silence raises.

        If the block ends with nothing approved, the next batch waits for one.
        """
        self._warning = warning or self._warning
        self._approved = self._denied = False
        yield
        if self._warning is not None and self._denied:
            raise _declined(self._warning)
        if self._approved:
            self._warning = None

    def begin_turn(self) -> None:
        """The model has had time to think, so its next action is guarded again."""
        self._chained = False
        self.cursor = _carried(self.cursor, self._shown, self._newest)
        self._shown = self._newest
        if not self._is_on_screen(self.cursor):
            self.cursor = self.centre()

    def screenshot(self) -> str:
        """In base64."""
        front = self._front_window()
        if front is None:
            self._view = self._main
        elif front.id != self._view.options.window.id:
            options = pb.ObserveRequest()
            options.CopyFrom(self._main.options)
            options.window.CopyFrom(pb.WindowSelector(id=front.id, pid=front.pid))
            self._view = self._on_canvas(options)
        self._newest = self._aimed = self._view.observe()
        return _encoded(self._newest.image.data)

    def zoom(self, left: float, top: float, right: float, bottom: float) -> str:
        """A region of the last screenshot, as large as may be, in base64. Points ignore it."""
        region = pb.Rect(x=left, y=top, width=right - left, height=bottom - top)
        image = pb.ImageOptions(
            max_edge=self._limit.edge,
            max_pixels=self._limit.pixels,
            max_reply_bytes=_MOST_IMAGE_BYTES,
        )
        with self._explained():
            seen = self._view.zoom(region, image, of=self._shown)
        return _encoded(_filling(self._limit, seen.image))

    def at(self, point: Point) -> Point:
        """Moves the cursor there, and gives the point to put into an action."""
        if not self._is_on_screen(point):
            raise CallError(f"Give a point inside the screen of {self.size[0]}x{self.size[1]}.")
        self.cursor = point
        # A popup that has opened since the screenshot may have changed the origin and the scale.
        x, y = _carried(point, self._shown, self._aimed)
        if min(x, y) < 0 or self._shown.window.bounds != self._aimed.window.bounds:
            raise CallError(f"Nothing was sent. {_LOOK_AGAIN}")
        return x, y

    def do(self, *steps: pb.Action) -> None:
        """Sends the steps as one batch."""
        self._approved = False
        with self._explained():
            if self._view.observation.id != self._aimed.id:
                # The view has moved on to an observation that the model has yet to see.
                raise CallError(f"Nothing was sent. {_LOOK_AGAIN}")
            self._send(steps)
        self._chained = self._approved = True

    def _is_on_screen(self, point: Point) -> bool:
        return 0 <= point[0] < self.size[0] and 0 <= point[1] < self.size[1]

    def _send(self, steps: Sequence[pb.Action]) -> None:
        for tries_left in reversed(range(_TRIES_IN_A_CHAIN)):
            try:
                # Later in a turn the model counts on what its own actions changed, even late.
                result = self._view.act(
                    *steps,
                    foreground=self._foreground,
                    allow_content_change=self._chained,
                    ask_first=self._warning,
                )
            except RefusedError as error:
                if not (self._chained and tries_left and error.reason == "FOCUS_CHANGED"):
                    raise
            else:
                if result.HasField("observation"):
                    self._aimed = result.observation
                self.stopped = False
                return

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ActionError as error:
            self.stopped = error.reason == "STOPPED"
            self._denied = error.reason in ("APPROVAL_DENIED", "APPROVAL_TIMED_OUT")
            refused = isinstance(error, RefusedError)
            sent = "Nothing was sent." if refused else "Some of the input may have arrived."
            advice = _ADVICE.get(error.reason, _LOOK_AGAIN)
            raise CallError(f"{sent} {advice}", str(error)) from error
        except RpcError as error:
            if error.code == "INVALID_ARGUMENT":
                raise CallError(f"Nothing was sent: {error.message}.") from error
            if error.code not in ("NOT_FOUND", "FAILED_PRECONDITION", "ABORTED"):
                raise
            raise CallError(_LOOK_AGAIN, str(error)) from error

    def _on_canvas(self, like: pb.ObserveRequest) -> View:
        view = self._desktop.window()
        view.options.CopyFrom(like)
        view.options.mode = pb.OBSERVE_MODE_FOCUS
        canvas = pb.Canvas(width=self.size[0], height=self.size[1])
        view.options.image.CopyFrom(
            pb.ImageOptions(canvas=canvas, max_reply_bytes=_MOST_IMAGE_BYTES)
        )
        return view

    def _front_window(self) -> pb.Window | None:
        """The last of a chain of modal dialogs over the main window."""
        if not self._owner.id:
            return None
        dialogs = [w for w in self._desktop.windows(hidden=True) if _is_modal_dialog(w)]
        front = None
        while over := [w for w in dialogs if w.owner_id == (front or self._owner).id]:
            front = over[0]
            dialogs.remove(front)
        return front


def _is_modal_dialog(window: pb.Window) -> bool:
    shows = window.hidden_reason in (
        pb.HIDDEN_REASON_UNSPECIFIED,
        pb.HIDDEN_REASON_TOO_SMALL,
        pb.HIDDEN_REASON_UNTITLED,
    )
    return window.modal and shows
