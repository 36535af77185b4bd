"""The computer tool of OpenAI's Responses API."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

from backseat import actions
from backseat.actions import Button, Point
from backseat.desktop import Desktop
from backseat.models.calls import Arguments, CallError, Json, typed_items
from backseat.models.computer import Computer, Confirm, ImageLimit, chord, notches
from backseat.view import View

_LIMIT = ImageLimit(edge=1600, pixels=1600 * 900)
_BUTTONS: dict[str, Button] = {
    "left": "left",
    "right": "right",
    "wheel": "middle",
    "back": "back",
    "forward": "forward",
}
_WAIT_SECONDS = 2


class OpenAIAdapter:
    """Declare `tool`, and give each response's output to run().

    `preview` declares the older computer_use_preview. `confirm` gets each pending safety check.
    """

    def __init__(
        self,
        desktop: Desktop,
        view: View,
        *,
        preview: bool = False,
        confirm: Confirm | None = None,
        size: tuple[int, int] | None = None,
        foreground: bool = False,
    ) -> None:
        self._computer = Computer(desktop, view, _LIMIT, size, foreground)
        self._confirm = confirm
        self._preview = preview
        self.tool: Json = {"type": "computer"}
        if preview:
            self.tool = {
                "type": "computer_use_preview",
                "display_width": self._computer.size[0],
                "display_height": self._computer.size[1],
                "environment": "mac" if self._computer.is_mac else "linux",
            }

    @property
    def stopped(self) -> bool:
        """A person has stopped all input, so the loop should end."""
        return self._computer.stopped

    def run(self, output: Iterable[object]) -> list[Json]:
        """Returns the next input: a computer_call_output for each call. Skips all other items.

        Such an output has no room for an error, so a message about a failure comes last.
        """
        given = typed_items(output, ("tool_use",), "a response's output")
        calls = [item for item in given if item["type"] == "computer_call"]
        questions = [self._computer.consent(self._confirm, _warnings(call)) for call in calls]
        self._computer.begin_turn()
        items: list[Json] = []
        failure = None
        for call, question in zip(calls, questions, strict=True):
            with self._computer.approving(question):
                failure = failure or self._run_call(call)
            items.append(self._output_for(call))
        if failure:
            items.append({"role": "user", "content": [{"type": "input_text", "text": failure}]})
        return items

    def _run_call(self, call: Mapping[str, Any]) -> str | None:
        batch = call.get("actions") or ([call["action"]] if call.get("action") else [])
        for number, action in enumerate(batch, 1):
            try:
                self._act(Arguments(action))
            except CallError as error:
                # Without the detail: a message has more authority than an app's text should.
                return (
                    f"Computer action {number} failed, and later ones did not run. {error.advice}"
                )
        return None

    def _output_for(self, call: Mapping[str, Any]) -> Json:
        url = f"data:image/png;base64,{self._computer.screenshot()}"
        screenshot = {"type": "computer_screenshot", "image_url": url}
        if not self._preview:
            screenshot["detail"] = "original"
        item = {"type": "computer_call_output", "call_id": call["call_id"], "output": screenshot}
        if checks := _safety_checks(call):
            item["acknowledged_safety_checks"] = checks
        return item

    def _act(self, given: Arguments) -> None:
        computer, keys = self._computer, given.keys("keys")
        match given.text("type"):
            case "click":
                button = given.choice("button", _BUTTONS, "left")
                computer.do(actions.click(self._point(given), button=button, modifiers=keys))
            case "double_click":
                computer.do(actions.click(self._point(given), count=2, modifiers=keys))
            case "move":
                move = actions.move(self._point(given))
                computer.do(*map(actions.key_down, keys), move, *map(actions.key_up, keys))
            case "drag":
                path = [self._point(_named(point)) for point in given.items("path")]
                computer.do(actions.drag(path, modifiers=keys))
            case "scroll":
                dx, dy = (notches(given.number(name, 0)) for name in ("scroll_x", "scroll_y"))
                if dx or dy:
                    computer.do(actions.scroll(self._point(given), dx=dx, dy=dy, modifiers=keys))
            case "keypress":
                computer.do(*chord(keys))
            case "type":
                computer.do(actions.type_text(given.text("text")))
            case "wait":
                time.sleep(_WAIT_SECONDS)
            case "screenshot":
                pass
            case _:
                raise CallError("There is no such action.")

    def _point(self, given: Arguments) -> Point:
        return self._computer.at((given.number("x"), given.number("y")))


def _named(point: object) -> Arguments:
    """A point of a drag is {"x", "y"} or [x, y]."""
    if isinstance(point, list | tuple):
        x, y = Arguments({"each point": point}).numbers("each point", 2)
        return Arguments({"x": x, "y": y})
    return Arguments(point)


def _warnings(call: Mapping[str, Any]) -> list[str]:
    return [one.get("message") or one.get("code") or one["id"] for one in _safety_checks(call)]


def _safety_checks(call: Mapping[str, Any]) -> list[Json]:
    return list(call.get("pending_safety_checks") or ())
