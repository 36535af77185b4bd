"""How long to wait for an answer. The command line and the TypeScript package use the same rule."""

import contextlib
import os

from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message

from backseat import pb
from backseat.errors import SettingsError

_LONGEST_SECONDS = 7 * 86_400
_COMMANDS = {
    "close_window",
    "focus_window",
    "launch_app",
    "minimize_window",
    "move_window",
    "paste",
    "quit_app",
    "resize_window",
    "restore_window",
    "write_clipboard",
}


def call_timeout() -> float:
    """The seconds that every call gets."""
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("BACKSEAT_CALL_TIMEOUT") or 60)) <= 86_400:
            return seconds
    raise SettingsError("BACKSEAT_CALL_TIMEOUT takes seconds, above 0 and up to 86400")


def work_time(request: Message) -> float:
    """The seconds that a server that is well may spend on this request's own work, beyond those."""
    if isinstance(request, pb.WaitForRequest):
        return _seconds(request.timeout) if request.HasField("timeout") else 10
    if isinstance(request, pb.AskForHelpRequest):
        return _seconds(request.wait) if request.HasField("wait") else 30
    if isinstance(request, pb.GetActionRequest):
        # It waits for an action that still runs, whose length it does not know.
        return 360
    if not isinstance(request, pb.ActRequest):
        return 0
    settling = max(1, _seconds(request.refresh.min_wait), _seconds(request.refresh.max_wait))
    steps = sum(_time_of(step, settling) for step in request.actions)
    # Any step may wait for its element or condition, and then for a dialog.
    waiting = _seconds(request.step_timeout) if request.HasField("step_timeout") else 10
    if request.follow or request.HasField("window") or any(map(_looks_first, request.actions)):
        kinds = [step.WhichOneof("kind") for step in request.actions]
        turns = len(kinds) - kinds.count("wait") + kinds.count("choose_file")
        steps += (waiting + settling + 10) * turns
    return min(settling + steps, _LONGEST_SECONDS)


def _looks_first(step: pb.Action) -> bool:
    kind = step.WhichOneof("kind")
    fields = getattr(step, kind).ListFields() if kind else []
    return kind in ("wait_for", "choose_file") or any(one.name == "locator" for one, _ in fields)


def _seconds(wait: Duration) -> float:
    # The server turns a longer wait down at once.
    return min(max(wait.seconds + wait.nanos / 1e9, 0), 300)


def _time_of(step: pb.Action, settling: float) -> float:
    events = len(step.type_text.text) + len(step.insert_text.text) + len(step.set_value.value)
    events += len(step.drag.path) + abs(step.scroll.dx) + abs(step.scroll.dy)
    events += 20 * step.click.count
    pause = _seconds(step.wait.duration) + _seconds(step.press_key.hold)
    command = 10 + settling if step.WhichOneof("kind") in _COMMANDS else 0
    return 1.5 + events / 100 + pause + command
