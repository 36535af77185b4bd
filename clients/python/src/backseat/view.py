"""One window or display, and the lease on it."""

import contextlib
import threading
import time
from collections.abc import Generator, Sequence
from typing import Literal

from backseat import actions, interrupt, pb
from backseat.connection import Connection, new_request_id
from backseat.errors import NotMetError, RpcError, completed

Mode = Literal["pixels", "focus", "accessibility"]

_TRIES_UNSEEN = 3


def mode_name(mode: Mode | None) -> str:
    return f"OBSERVE_MODE_{(mode or 'unspecified').upper()}"


def ask_for_help(
    connection: Connection, message: str, window: pb.WindowSelector | None, timeout: float
) -> str:
    request = pb.AskForHelpRequest(
        message=message,
        window=window,
        request_id=new_request_id(),
        timeout=actions.duration(timeout),
    )
    ask = pb.Ask(state=pb.ASK_STATE_WAITING)
    while ask.state == pb.ASK_STATE_WAITING:
        ask = connection.call(request, pb.AskForHelpResponse).ask
    if ask.state == pb.ASK_STATE_YES:
        return ask.note
    if ask.state == pb.ASK_STATE_NO:
        raise NotMetError(f"{ask.answered_by!r} said no: {ask.note!r}")
    raise NotMetError(f"nobody helped in {timeout} s; they do that in `backseat console`")


class View:
    """Each action spends the latest observation and keeps the next. Threads take turns.

    `options` is what each observation asks for, and may be changed.
    """

    def __init__(self, connection: Connection, options: pb.ObserveRequest) -> None:
        self.options = options
        self._connection = connection
        self._lease: pb.Observation | None = None
        self._previous_id = ""
        self._held: set[str] = set()
        self._turn = threading.RLock()

    @property
    def observation(self) -> pb.Observation:
        """The one that the next action will spend. Observes if there is none."""
        return self._lease or self.observe()

    def observe(self) -> pb.Observation:
        with self._turn:
            if self._held and self._lease:
                # A hold passes only to the lease that an action returns.
                self._send([actions.wait(0)], pb.ActRequest())
                if self._held and self._lease:
                    return self._lease
            request = pb.ObserveRequest()
            request.CopyFrom(self.options)
            # Elements that are still there keep their ids.
            request.tree.previous_observation_id = self._previous_id
            seen = self._connection.observe(request)
            self._keep(seen)
            return seen

    def zoom(
        self,
        region: pb.Rect,
        image: pb.ImageOptions | None = None,
        of: pb.Observation | None = None,
    ) -> pb.Observation:
        """Captures a region of an observation anew, at native size. Only looks."""
        zoom = pb.Zoom(observation_id=(of or self.observation).id, region=region)
        return self._connection.observe(
            pb.ObserveRequest(
                zoom=zoom,
                mode=self.options.mode,
                image=image or pb.ImageOptions(),
                lease_ttl=actions.duration(0),
                session_id=self.options.session_id,
            )
        )

    def find(self, role: str = "", name: str = "", *, timeout: float = 10) -> pb.Element:
        """The one element of that role whose name holds `name`, waiting for it to appear.

        A whole name beats a part of one, and an element that shows beats one that does not.
        """
        deadline = time.monotonic() + timeout
        while not (found := _best_matches(self.observation, role, name)):
            left = deadline - time.monotonic()
            if left <= 0 or self.observation.mode != pb.OBSERVE_MODE_ACCESSIBILITY:
                why = self.observation.tree_problem.message or "see observation.elements"
                raise NotMetError(f"no element has the role {role!r} and name {name!r}; {why}")
            self.wait_for_element(role, name, timeout=left)
            self.observe()
        if len(found) > 1:
            some = ", ".join(f"{one.id} {one.role} {one.name!r}" for one in found[:10])
            raise NotMetError(f"{len(found)} elements match; say more, or pick one: {some}")
        return found[0]

    def read(self, locator: pb.Locator | None = None) -> str:
        """All the text of the one element that matches, or of the window. Only looks."""
        request = pb.ObserveRequest(
            window=self.options.window,
            image=pb.ImageOptions(omit_data=True),
            tree=pb.TreeOptions(read=locator or pb.Locator(), omit_elements=True),
            lease_ttl=actions.duration(0),
        )
        return self._connection.observe(request).element_text

    def act(
        self,
        *steps: pb.Action,
        foreground: bool = False,
        auto: bool = False,
        unproven_route: str = "",
        allow_content_change: bool = False,
        guard_whole_window: bool = False,
        follow: bool = False,
        step_timeout: float | None = None,
        refresh: pb.Refresh | None = None,
        request_id: str = "",
        ask_first: str | None = None,
    ) -> pb.ActionResult:
        """Sends a batch at most once. Raises an ActionError unless it completes.

        With `follow`, a locator, a wait_for or a choose_file, the view goes into the dialogs that
        the batch opens, and out of those that it closes. With `ask_first`, it waits for the yes of
        a person, who is told that.
        """
        request = pb.ActRequest(
            request_id=request_id,
            delivery=pb.DELIVERY_FOREGROUND if foreground else pb.DELIVERY_AUTO if auto else None,
            unproven_route=unproven_route,
            allow_content_change=allow_content_change,
            guard_whole_window=guard_whole_window,
            follow=follow,
            step_timeout=None if step_timeout is None else actions.duration(step_timeout),
            refresh=refresh,
            ask_first=None if ask_first is None else pb.AskFirst(message=ask_first),
        )
        with self._turn:
            # Nobody has seen an observation that is taken here, so a fresher one is as good.
            for _ in range(1 if self._lease or request_id else _TRIES_UNSEEN):
                result = self._send(steps, request)
                if result.outcome != pb.OUTCOME_REFUSED or result.reason not in _STALE_VIEW:
                    break
        return completed(result)

    def click(
        self,
        target: actions.Target,
        *,
        button: actions.Button = "left",
        count: int = 1,
        modifiers: Sequence[str] = (),
    ) -> pb.ActionResult:
        return self.act(actions.click(target, button=button, count=count, modifiers=modifiers))

    def type(self, text: str) -> pb.ActionResult:
        return self.act(actions.type_text(text))

    def press(self, *chords: str) -> pb.ActionResult:
        return self.act(*map(actions.press_key, chords))

    def set_value(self, element: actions.Element, value: str | float | bool) -> pb.ActionResult:
        return self.act(actions.set_value(element, value))

    def menu(self, *path: str) -> pb.ActionResult:
        return self.act(actions.select_menu(*path))

    def release(self) -> None:
        """Gives up the lease, and lets up what is held."""
        with self._turn:
            lease, self._lease = self._lease, None
            self._held.clear()
        if lease:
            self._connection.call(pb.ReleaseRequest(observation_id=lease.id), pb.ReleaseResponse)

    def wait_for(self, condition: pb.Condition, *, timeout: float = 10) -> pb.WaitForResponse:
        """Raises NotMetError unless it is met. The next action observes anew."""
        window = None if condition.HasField("window_appears") else self.options.window
        request = pb.WaitForRequest(
            window=window, condition=condition, timeout=actions.duration(timeout)
        )
        response = self._connection.call(request, pb.WaitForResponse)
        if response.answer != pb.WAIT_ANSWER_MET:
            raise NotMetError(response.message)
        if not self._held:
            self._lease = None
        return response

    def wait_for_text(self, text: str, *, gone: bool = False, timeout: float = 10) -> None:
        """In the title, or in an element's name or value."""
        condition = pb.Condition(text_disappears=text) if gone else pb.Condition(text_appears=text)
        self.wait_for(condition, timeout=timeout)

    def wait_for_element(
        self, role: str = "", name: str = "", *, gone: bool = False, timeout: float = 10
    ) -> None:
        query = pb.ElementQuery(role=role, name=name)
        self.wait_for(
            pb.Condition(element_disappears=query) if gone else pb.Condition(element_appears=query),
            timeout=timeout,
        )

    def wait_until_quiet(self, seconds: float = 0.3, *, timeout: float = 10) -> None:
        self.wait_for(pb.Condition(window_quiet=actions.duration(seconds)), timeout=timeout)

    def ask_for_help(self, message: str, *, timeout: float = 600) -> str:
        """As Desktop.ask_for_help, about this window. The next action observes anew."""
        self.release()
        window = self.options.window if self.options.HasField("window") else None
        return ask_for_help(self._connection, message, window, timeout)

    def frames(
        self,
        *,
        max_fps: float = 0,
        format: Literal["jpeg", "png", "raw"] = "jpeg",
        max_edge: int = 0,
        changes_only: bool = False,
    ) -> Generator[pb.Frame, None, None]:
        """The picture, whenever it changes. Ends when the window closes."""
        request = pb.StreamFramesRequest(
            max_fps=max_fps,
            format=f"FRAME_FORMAT_{format.upper()}",
            max_edge=max_edge,
            changes_only=changes_only,
        )
        self._aim(request)
        with contextlib.closing(
            self._connection.stream(request, pb.StreamFramesResponse)
        ) as stream:
            for message in stream:
                if message.HasField("frame"):
                    yield message.frame
                elif message.end.reason != pb.STREAM_END_REASON_TARGET_GONE:
                    name = pb.StreamEndReason.Name(message.end.reason)
                    reason = name.removeprefix("STREAM_END_REASON_")
                    raise RpcError("ABORTED", reason, message.end.message)

    def start_recording(
        self, *, fps: int = 0, max_edge: int = 0, max_seconds: float | None = None
    ) -> pb.Recording:
        """It runs until Desktop.stop_recording, also after this process has ended."""
        request = pb.StartRecordingRequest(
            request_id=new_request_id(),
            fps=fps,
            max_edge=max_edge,
            max_duration=None if max_seconds is None else actions.duration(max_seconds),
        )
        self._aim(request)
        return self._connection.call(request, pb.StartRecordingResponse).recording

    def _aim(self, request: pb.StreamFramesRequest | pb.StartRecordingRequest) -> None:
        if self.options.HasField("display"):
            request.display.CopyFrom(self.options.display)
        else:
            request.window.CopyFrom(self.options.window)

    def _keep(self, seen: pb.Observation) -> None:
        self._lease = seen
        self._previous_id = seen.id
        if seen.HasField("window"):
            # A title changes, and a dialog of the same app may come in front.
            self.options.window.CopyFrom(pb.WindowSelector(id=seen.window.id, pid=seen.window.pid))

    def _send(self, steps: Sequence[pb.Action], template: pb.ActRequest) -> pb.ActionResult:
        request = pb.ActRequest(observation_id=self.observation.id, actions=steps)
        request.refresh.mode = self.options.mode
        request.MergeFrom(template)
        try:
            result = self._connection.act(request)
        except (KeyboardInterrupt, interrupt.Interrupted):
            self._lease = None
            self._held.clear()
            raise
        if result.outcome == pb.OUTCOME_COMPLETED:
            self._note_holds(steps)
        elif result.outcome != pb.OUTCOME_REFUSED:
            self._held.clear()
        if result.HasField("observation"):
            self._keep(result.observation)
        elif result.outcome != pb.OUTCOME_REFUSED or result.reason in _LEASE_ENDED:
            self._lease = None
            self._held.clear()
        return result

    def _note_holds(self, steps: Sequence[pb.Action]) -> None:
        for step in steps:
            if step.HasField("button_down"):
                self._held.add(f"button {step.button_down.button or pb.BUTTON_LEFT}")
            elif step.HasField("button_up"):
                self._held.discard(f"button {step.button_up.button or pb.BUTTON_LEFT}")
            elif step.HasField("key_down"):
                self._held.add(step.key_down.key.lower())
            elif step.HasField("key_up"):
                self._held.discard(step.key_up.key.lower())


_STALE_VIEW = (
    pb.REASON_LEASE_EXPIRED,
    pb.REASON_LEASE_SUPERSEDED,
    pb.REASON_WINDOW_MOVED,
    pb.REASON_CONTENT_CHANGED,
    pb.REASON_ELEMENT_STALE,
    pb.REASON_FOCUS_CHANGED,
)
_LEASE_ENDED = (
    pb.REASON_LEASE_UNKNOWN,
    pb.REASON_LEASE_CONSUMED,
    pb.REASON_LEASE_EXPIRED,
    pb.REASON_LEASE_SUPERSEDED,
    pb.REASON_STOPPED,
    pb.REASON_TAKEN_OVER,
    # It may have run out while the person was asked.
    pb.REASON_APPROVAL_TIMED_OUT,
    pb.REASON_APPROVAL_VOID,
)


def _best_matches(seen: pb.Observation, role: str, name: str) -> list[pb.Element]:
    def rank(element: pb.Element) -> tuple[bool, bool]:
        whole = bool(name) and element.name.casefold() == name.casefold()
        return whole, not {"hidden", "offscreen"} & set(element.states)

    matches = [
        element
        for element in seen.elements
        if role in ("", element.role) and name.casefold() in element.name.casefold()
    ]
    best = max(map(rank, matches), default=None)
    return [element for element in matches if rank(element) == best]
