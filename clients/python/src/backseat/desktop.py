"""A desktop, and everything that concerns more than one window."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from google.protobuf.message import Message

from backseat import actions, interrupt, pb, transfers
from backseat.connection import Connection
from backseat.errors import NotMetError, ReceiptError, completed
from backseat.receipts import Verifier
from backseat.settings import Settings, StrPath
from backseat.transport import Response, Transport
from backseat.view import Mode, View, ask_for_help, mode_name

_Self = TypeVar("_Self", bound="Desktop")
_WINDOW_POLL_SECONDS = 0.1


def connect(
    settings: Settings | StrPath | None = None,
    *,
    socket: StrPath | None = None,
    desktop: str = "",
    retry_seconds: float = 30,
) -> Desktop:
    """Takes the file that `backseat authorize` printed, or a socket, or else the environment.

    `desktop` names one of a fleet. Fails at once if no server answers; later calls wait
    `retry_seconds` for a lost one.
    """
    if not isinstance(settings, Settings):
        settings = Settings.load(settings, socket=socket)
    return Desktop(
        Connection(replace(settings, desktop=desktop or settings.desktop), retry_seconds)
    )


def list_desktops(settings: Settings | StrPath | None = None) -> list[str]:
    """The names of the desktops behind an address. Empty if it is no fleet's."""
    if not isinstance(settings, Settings):
        settings = Settings.load(settings)
    with contextlib.closing(Transport(replace(settings, desktop=""))) as transport:
        return list(transport.greet(pb.ListDesktopsRequest(), pb.ListDesktopsResponse).names)


class Desktop:
    """Made by connect(). Thread-safe. Every receipt that it returns has been verified."""

    def __init__(self, connection: Connection, session_id: str = "") -> None:
        self._connection = connection
        self._session_id = session_id

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def verifier(self) -> Verifier:
        """Has the trusted keys, and gives the statement that a receipt signs."""
        return self._connection.verifier

    def call(self, request: Message, response_type: type[Response]) -> Response:
        """Any unary RPC, by its request. Nothing is verified."""
        return self._connection.call(request, response_type)

    def info(self) -> pb.GetDesktopResponse:
        return self.call(pb.GetDesktopRequest(), pb.GetDesktopResponse)

    def windows(
        self, *, app: str = "", title: str = "", pid: int = 0, hidden: bool = False
    ) -> list[pb.Window]:
        """Front to back. `app` and `title` match a part, in any letter case."""
        selector = pb.WindowSelector(app=app, title=title, pid=pid)
        request = pb.ListWindowsRequest(filter=selector, include_hidden=hidden)
        return list(self.call(request, pb.ListWindowsResponse).windows)

    def window(
        self,
        window: pb.Window | int = 0,
        *,
        app: str = "",
        title: str = "",
        pid: int = 0,
        mode: Mode | None = None,
        image: pb.ImageOptions | None = None,
        tree: pb.TreeOptions | None = None,
    ) -> View:
        """Selects at the first observation, and then stays with that window."""
        if isinstance(window, pb.Window):
            selector = pb.WindowSelector(id=window.id, pid=window.pid)
        else:
            selector = pb.WindowSelector(id=window, app=app, title=title, pid=pid)
        return self._view(pb.ObserveRequest(window=selector, image=image, tree=tree), mode)

    def display(
        self,
        id: int | None = None,
        *,
        mode: Mode | None = None,
        image: pb.ImageOptions | None = None,
    ) -> View:
        """The main one unless named. Actions on it take the person's pointer and keyboard."""
        return self._view(pb.ObserveRequest(display=pb.DisplaySelector(id=id), image=image), mode)

    def wait_for_window(
        self, *, app: str = "", title: str = "", pid: int = 0, timeout: float = 30
    ) -> View:
        """The frontmost match, once there is one and it has drawn itself."""
        deadline = time.monotonic() + timeout
        while not (found := self.windows(app=app, title=title, pid=pid)):
            if time.monotonic() >= deadline:
                raise NotMetError(f"no such window appeared in {timeout} s; see windows()")
            interrupt.sleep(_WINDOW_POLL_SECONDS)
        return self._once_drawn(found[0])

    def apps(self) -> pb.ListAppsResponse:
        return self.call(pb.ListAppsRequest(), pb.ListAppsResponse)

    def launch(self, name: str, *arguments: str, timeout: float = 30) -> View:
        """Starts an app of the server's policy in the background, and returns its window.

        `timeout` is a minute at most.
        """
        result = self.act(
            pb.Action(launch_app=pb.LaunchApp(name=name, arguments=arguments)),
            refresh=pb.Refresh(mode=pb.OBSERVE_MODE_PIXELS, max_wait=actions.duration(timeout)),
        )
        if not result.observation.HasField("window"):
            why = result.refresh_error or "if it was running already, take its window with window()"
            raise NotMetError(f"the app has started, but shows no new window: {why}")
        return self._once_drawn(result.observation.window)

    def quit(self, app: pb.App | pb.Window, *, force: bool = False) -> pb.ActionResult:
        step = pb.QuitApp(pid=app.pid, process_generation=app.process_generation, force=force)
        return self.act(pb.Action(quit_app=step))

    def restore(self, window: pb.Window) -> pb.ActionResult:
        return self.act(pb.Action(restore_window=pb.RestoreWindow(window=window)))

    def read_clipboard(self) -> str | None:
        """None when it holds no text."""
        response = self.call(pb.ReadClipboardRequest(), pb.ReadClipboardResponse)
        return response.text if response.HasField("text") else None

    def write_clipboard(self, text: str) -> pb.ActionResult:
        return self.act(pb.Action(write_clipboard=pb.WriteClipboard(text=text)))

    def act(
        self,
        *steps: pb.Action,
        window: pb.WindowSelector | None = None,
        step_timeout: float | None = None,
        refresh: pb.Refresh | None = None,
        request_id: str = "",
        ask_first: str | None = None,
    ) -> pb.ActionResult:
        """Raises an ActionError unless the steps complete.

        For actions that need no lease; or with `window`, for any that have no point or element id.
        Such a request stays the same from one process to the next, so its id can make it run once.
        """
        request = pb.ActRequest(
            actions=steps,
            window=window,
            step_timeout=None if step_timeout is None else actions.duration(step_timeout),
            refresh=refresh,
            request_id=request_id,
            session_id=self._session_id,
            ask_first=None if ask_first is None else pb.AskFirst(message=ask_first),
        )
        return completed(self._connection.act(request))

    def result(self, request_id: str) -> pb.ActionResult:
        """The stored result, of any outcome. Waits for an action that still runs."""
        result = self.call(pb.GetActionRequest(request_id=request_id), pb.GetActionResponse).result
        if self._connection.verifier_for(result.receipt).result(result).request_id != request_id:
            raise ReceiptError("the receipt is that of another request")
        return result

    def cancel(self, request_id: str) -> None:
        self.call(pb.CancelActionRequest(request_id=request_id), pb.CancelActionResponse)

    def stop(self, note: str = "") -> pb.StopState:
        """Halts all input by every caller, until resume()."""
        return self.call(pb.StopRequest(note=note), pb.StopResponse).stop

    def resume(self) -> None:
        """For a person: never offer it to a model."""
        self.call(pb.ResumeRequest(), pb.ResumeResponse)

    def ask_for_help(self, message: str, *, timeout: float = 600) -> str:
        """Waits until a person has taken over and handed back, and returns their note.

        Raises NotMetError if they say no, or nobody answers.
        """
        return ask_for_help(self._connection, message, None, timeout)

    def asks(self) -> list[pb.Ask]:
        """What waits for a person: this caller's own, and what it may answer."""
        return list(self.call(pb.ListAsksRequest(), pb.ListAsksResponse).asks)

    def answer(self, ask_id: str, *, yes: bool, passphrase: str = "", note: str = "") -> pb.Ask:
        """For a person: never offer it to a model."""
        request = pb.AnswerRequest(id=ask_id, yes=yes, passphrase=passphrase, note=note)
        return self.call(request, pb.AnswerResponse).ask

    def store_secret(self, name: str, value: str, *apps: str) -> None:
        request = pb.StoreSecretRequest(secret=pb.Secret(name=name, apps=apps), value=value)
        self.call(request, pb.StoreSecretResponse)

    def delete_secret(self, name: str) -> None:
        self.call(pb.DeleteSecretRequest(name=name), pb.DeleteSecretResponse)

    def secrets(self) -> list[pb.Secret]:
        """What actions.type_secret can type."""
        return list(self.call(pb.ListSecretsRequest(), pb.ListSecretsResponse).secrets)

    def files(self) -> list[pb.ExchangedFile]:
        return list(self.call(pb.ListFilesRequest(), pb.ListFilesResponse).files)

    def put_file(self, path: StrPath, *, name: str = "", replace: bool = False) -> pb.ExchangedFile:
        """Copies it into the exchange folder. The answer has the path at which apps find it."""
        return transfers.put_file(self._connection, Path(path), name or Path(path).name, replace)

    def fetch_file(self, name: str, path: StrPath) -> pb.ExchangedFile:
        return transfers.fetch_file(self._connection, name, Path(path))

    def delete_file(self, name: str) -> None:
        self.call(pb.DeleteFileRequest(name=name), pb.DeleteFileResponse)

    def reset(self) -> None:
        """Ends a private desktop's apps, and empties their home folder."""
        self.call(pb.ResetDesktopRequest(), pb.ResetDesktopResponse)

    def export_run(
        self, path: StrPath, filter: pb.JournalFilter | None = None, *, after_sequence: int = 0
    ) -> None:
        """Writes one sealed file, which `backseat verify` checks."""
        request = pb.ExportRunRequest(filter=filter, after_sequence=after_sequence)
        transfers.export_run(self._connection, request, Path(path))

    def events(self) -> Generator[pb.WatchEventsResponse, None, None]:
        """The first event is `watching`; nothing after it is missed unless `dropped` says so."""
        return self._connection.stream(pb.WatchEventsRequest(), pb.WatchEventsResponse)

    def journal(
        self,
        filter: pb.JournalFilter | None = None,
        *,
        after_sequence: int = 0,
        last: int = 0,
        images: bool = False,
    ) -> Generator[pb.JournalEntry, None, None]:
        """Stored actions, oldest first."""
        request = pb.ReadJournalRequest(
            filter=filter, after_sequence=after_sequence, last=last, include_images=images
        )
        with contextlib.closing(self._connection.stream(request, pb.ReadJournalResponse)) as stream:
            for entry in (message.entry for message in stream):
                self._connection.verifier_for(entry.result.receipt).entry(entry)
                yield entry

    def recordings(self) -> list[pb.Recording]:
        return list(self.call(pb.ListRecordingsRequest(), pb.ListRecordingsResponse).recordings)

    def stop_recording(self, recording_id: str) -> pb.Recording:
        request = pb.StopRecordingRequest(recording_id=recording_id)
        return self.call(request, pb.StopRecordingResponse).recording

    def fetch_recording(
        self, recording_id: str, *, offset: int = 0, follow: bool = False
    ) -> Generator[bytes, None, None]:
        """The MP4 file in pieces. With `follow`, until the recording ends."""
        request = pb.FetchRecordingRequest(recording_id=recording_id, offset=offset, follow=follow)
        stream = self._connection.stream(request, pb.FetchRecordingResponse)
        with contextlib.closing(stream):
            yield from (message.data for message in stream)

    def delete_recording(self, recording_id: str) -> None:
        self.call(pb.DeleteRecordingRequest(recording_id=recording_id), pb.DeleteRecordingResponse)

    def session(
        self,
        defaults: pb.SessionDefaults | None = None,
        *,
        claim: pb.WindowSelector | None = None,
        idle_seconds: float | None = None,
    ) -> Session:
        """With `claim`, only this session may act on that window."""
        idle = None if idle_seconds is None else actions.duration(idle_seconds)
        request = pb.OpenSessionRequest(defaults=defaults, claim=claim, idle_timeout=idle)
        return Session(self._connection, self.call(request, pb.OpenSessionResponse).session)

    def _once_drawn(self, window: pb.Window) -> View:
        view = self.window(window)
        # One that animates is ready too.
        with contextlib.suppress(NotMetError):
            view.wait_until_quiet(timeout=3)
        return view

    def _view(self, options: pb.ObserveRequest, mode: Mode | None) -> View:
        options.MergeFrom(pb.ObserveRequest(mode=mode_name(mode), session_id=self._session_id))
        return View(self._connection, options)


class Session(Desktop):
    """The same desktop, with the session's defaults. Closing it leaves the connection open."""

    def __init__(self, connection: Connection, opened: pb.Session) -> None:
        super().__init__(connection, opened.id)
        self.opened = opened

    def close(self) -> None:
        self.call(pb.CloseSessionRequest(session_id=self.opened.id), pb.CloseSessionResponse)
