"""The computer-use tool of Gemini, with its present and its earlier names."""

import time
from collections.abc import Iterable
from typing import Literal
from urllib.parse import quote

from backseat import actions
from backseat.actions import Button, Point
from backseat.desktop import Desktop
from backseat.models.calls import DIRECTIONS, Arguments, CallError, Json, plain
from backseat.models.computer import (
    Computer,
    Confirm,
    DeclinedError,
    ImageLimit,
    chord,
    notches,
)
from backseat.models.gemini_calls import FunctionCall, function_calls, image_of
from backseat.view import View

_LIMIT = ImageLimit(edge=1440, pixels=1440 * 900)
_GRID = 1000
_DEFAULT_MAGNITUDE = 800
_DEFAULT_SCROLL_PIXELS = 300
_LONGEST_WAIT = 300
_CLICKS: dict[str, tuple[Button, int]] = {
    "click": ("left", 1),
    "click_at": ("left", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
    "middle_click": ("middle", 1),
    "right_click": ("right", 1),
}
_NOT_EXECUTED = "Not executed: an earlier action in this turn failed."


class GeminiAdapter:
    """Declare `tool`, and give each candidate's parts, or each interaction's steps, to run().

    `interactions` gives `tool` and screenshot() the form of the Interactions API.
    `confirm` gets each request for consent. `own_functions` names calls to leave to the caller.
    The call `search` opens `search_url`.
    """

    def __init__(
        self,
        desktop: Desktop,
        view: View,
        *,
        environment: Literal["browser", "desktop"] = "browser",
        interactions: bool = False,
        confirm: Confirm | None = None,
        own_functions: Iterable[str] = (),
        search_url: str = "https://www.google.com/",
        size: tuple[int, int] | None = None,
        foreground: bool = False,
    ) -> None:
        self._computer = Computer(desktop, view, _LIMIT, size, foreground)
        self._confirm = confirm
        self._own_functions = set(own_functions)
        self._search_url = search_url
        self._interactions = interactions
        self.tool: Json = {"computer_use": {"environment": f"ENVIRONMENT_{environment.upper()}"}}
        if interactions:
            self.tool = {"type": "computer_use", "environment": environment}

    @property
    def stopped(self) -> bool:
        """A person has stopped all input, so the loop should end."""
        return self._computer.stopped

    def screenshot(self) -> Json:
        """The screen as it is now, such as for the first message."""
        return image_of(self._computer.screenshot(), self._interactions)

    def run(self, parts: Iterable[object]) -> list[Json]:
        """Returns a function_response part or a function_result step for each function call."""
        found = function_calls([plain(part) for part in parts])
        # A block halts the turn before anyone is asked, also if it is on one of own_functions.
        warnings = [(call, _warning(call)) for call in found]
        ours = [
            (call, warning) for call, warning in warnings if call.name not in self._own_functions
        ]
        calls = [call for call, _ in ours]
        questions = [
            self._computer.consent(self._confirm, [] if warning is None else [warning])
            for _, warning in ours
        ]
        self._computer.begin_turn()
        responses: list[Json] = []
        for call, question in zip(calls, questions, strict=True):
            with self._computer.approving(question):
                failed = bool(responses) and "error" in responses[-1]
                responses.append({"error": _NOT_EXECUTED} if failed else self._run_call(call))
        png = self._computer.screenshot() if calls else ""
        # The API wants a URL, and a window has only a title.
        place = {"url": f"window:{quote(self._computer.title())}"}
        return [
            call.answer(response | place, png, confirmed=_warning(call) is not None)
            for call, response in zip(calls, responses, strict=True)
        ]

    def _run_call(self, call: FunctionCall) -> Json:
        try:
            self._act(call.name, Arguments(call.arguments))
        except CallError as error:
            return {"error": str(error)}
        return {}

    def _act(self, name: str, given: Arguments) -> None:
        computer = self._computer
        match name:
            case _ if name in _CLICKS:
                button, count = _CLICKS[name]
                computer.do(actions.click(self._point(given), button=button, count=count))
            case "move" | "hover_at":
                computer.do(actions.move(self._point(given)))
            case "mouse_down":
                computer.do(actions.button_down(self._point(given)))
            case "mouse_up":
                at = self._point(given)
                computer.do(actions.move(at), actions.button_up(at))
            case "drag_and_drop":
                ends = ("", "destination_") if "destination_x" in given else ("start_", "end_")
                computer.do(actions.drag([self._point(given, prefix) for prefix in ends]))
            case "scroll" | "scroll_at":
                self._scroll(name, self._point(given), given)
            case "scroll_document":
                self._scroll(name, computer.at(computer.centre()), given)
            case "type":
                self._type(given.text("text"), given.flag("press_enter", False), clear=False)
            case "type_text_at":
                text, enter = given.text("text"), given.flag("press_enter", False)
                clear = given.flag("clear_before_typing", True)
                computer.do(actions.click(self._point(given)))
                self._type(text, enter, clear)
            case "press_key":
                computer.do(*chord(given.keys("key")))
            case "hotkey" | "key_combination":
                computer.do(*chord(given.keys("keys")))
            case "key_down":
                computer.do(actions.key_down(given.text("key")))
            case "key_up":
                computer.do(actions.key_up(given.text("key")))
            case "navigate":
                self._navigate(given.text("url"))
            case "search":
                self._navigate(self._search_url)
            case "go_back":
                computer.do(actions.press_key("cmd+[" if computer.is_mac else "alt+Left"))
            case "go_forward":
                computer.do(actions.press_key("cmd+]" if computer.is_mac else "alt+Right"))
            case "wait":
                time.sleep(given.number("seconds", 1, least=0, most=_LONGEST_WAIT))
            case "wait_5_seconds":
                time.sleep(5)
            case "take_screenshot" | "open_web_browser":
                pass
            case _:
                raise CallError("There is no such function.")

    def _point(self, given: Arguments, prefix: str = "") -> Point:
        x, y = (
            min(size - 1, int(given.number(prefix + axis, least=0, most=_GRID) / _GRID * size))
            for axis, size in zip("xy", self._computer.size, strict=True)
        )
        return self._computer.at((x, y))

    def _scroll(self, name: str, at: Point, given: Arguments) -> None:
        x, y = given.choice("direction", DIRECTIONS)
        if "magnitude_in_pixels" in given or (name == "scroll" and "magnitude" not in given):
            pixels = given.number("magnitude_in_pixels", _DEFAULT_SCROLL_PIXELS, least=0)
        else:
            width, height = self._computer.size
            share = given.number("magnitude", _DEFAULT_MAGNITUDE, least=0) / _GRID
            pixels = share * (width if x else height)
        if pixels:
            self._computer.do(actions.scroll(at, dx=notches(x * pixels), dy=notches(y * pixels)))

    def _type(self, text: str, enter: bool, clear: bool) -> None:
        steps = [actions.press_key("mod+a"), actions.press_key("Backspace")] * clear
        steps += [actions.type_text(text)] * bool(text) + [actions.press_key("Enter")] * enter
        if steps:
            self._computer.do(*steps)

    def _navigate(self, url: str) -> None:
        if not url.isprintable():
            raise CallError("Give the url on one line.")
        self._computer.do(actions.press_key("mod+l"))
        # Delete drops what the browser would complete the address with.
        self._computer.do(actions.type_text(url), *map(actions.press_key, ("Delete", "Enter")))


def _warning(call: FunctionCall) -> str | None:
    """What a person must consent to, if anything. Raises if no consent can allow the call."""
    match call.arguments.get("safety_decision"):
        case None | {"decision": "regular"}:
            return None
        case {"decision": "require_confirmation", **rest}:
            return str(rest.get("explanation", ""))
        case decision:
            raise DeclinedError(f"the model's safety check forbids the action: {decision!r}")
