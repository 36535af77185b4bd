"""The same client for asyncio: `async with await backseat.aio.connect() as desktop`.

Each call runs the blocking client's in a thread of its own, so both keep the same rules. Cancelling
a task ends its call, and stops its action between two events.
"""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

import backseat
from backseat import interrupt, pb
from backseat.errors import NotMetError

__all__ = ["Desktop", "Session", "View", "connect", "list_desktops"]

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Made = TypeVar("_Made")
_Self = TypeVar("_Self", bound="Desktop")
# The loop's own pool has a few threads, which long waits would use up.
_THREADS = ThreadPoolExecutor(max_workers=10_000, thread_name_prefix="backseat")


async def _run(work: Callable[[], _R], stop: interrupt.Interrupt | None = None) -> _R:
    stop = stop or interrupt.Interrupt()
    context = contextvars.copy_context()
    context.run(interrupt.CURRENT.set, stop)
    running = asyncio.get_running_loop().run_in_executor(_THREADS, lambda: context.run(work))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        stop.send()
        await asyncio.gather(asyncio.shield(running), return_exceptions=True)
        raise


def _function(
    blocking: Callable[_P, _R], make: Callable[[_R], _Made]
) -> Callable[_P, Coroutine[Any, Any, _Made]]:
    @functools.wraps(blocking)
    async def call(*args: _P.args, **kwargs: _P.kwargs) -> _Made:
        return make(await _run(lambda: blocking(*args, **kwargs)))

    return call


def _making(
    make: Callable[[_R], _Made], method: Callable[Concatenate[Any, _P], _R]
) -> Callable[Concatenate[Any, _P], Coroutine[Any, Any, _Made]]:
    @functools.wraps(method)
    async def call(self: Any, /, *args: _P.args, **kwargs: _P.kwargs) -> _Made:
        return make(await _run(lambda: method(self.blocking, *args, **kwargs)))

    return call


def _awaited(
    method: Callable[Concatenate[Any, _P], _R],
) -> Callable[Concatenate[Any, _P], Coroutine[Any, Any, _R]]:
    return _making(lambda result: result, method)


def _on_view(
    method: Callable[Concatenate[Any, _P], _R], *, keeps_turn: bool = False, acts: bool = False
) -> Callable[Concatenate[View, _P], Coroutine[Any, Any, _R]]:
    """It starts after the earlier calls that keep their turn. A wait does not, so that it can be
    for what a later call does."""
    start = _awaited(method)

    @functools.wraps(method)
    async def call(self: View, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        failures = self._failures
        async with self._turn:
            if acts and self._failures != failures:
                raise NotMetError("an earlier call on this view has failed, so nothing was sent")
            if keeps_turn or acts:
                try:
                    return await start(self, *args, **kwargs)
                except BaseException:
                    self._failures += 1
                    raise
        return await start(self, *args, **kwargs)

    return call


def _streamed(
    method: Callable[Concatenate[Any, _P], Generator[_R, None, None]],
) -> Callable[Concatenate[Any, _P], AsyncGenerator[_R, None]]:
    @functools.wraps(method)
    async def call(self: Any, /, *args: _P.args, **kwargs: _P.kwargs) -> AsyncGenerator[_R, None]:
        stop = interrupt.Interrupt()
        stream = method(self.blocking, *args, **kwargs)
        try:
            while (item := await _run(lambda: next(stream, None), stop)) is not None:
                yield item
        finally:
            # After a second cancellation its thread may still be on the way out.
            with contextlib.suppress(ValueError, interrupt.Interrupted):
                stream.close()

    return call


def _at_once(
    method: Callable[Concatenate[Any, _P], backseat.View],
) -> Callable[Concatenate[Desktop, _P], View]:
    @functools.wraps(method)
    def call(self: Desktop, /, *args: _P.args, **kwargs: _P.kwargs) -> View:
        return View(method(self.blocking, *args, **kwargs))

    return call


def _latest(view: backseat.View) -> pb.Observation:
    """The one that the next action will spend. Observes if there is none."""
    return view.observation


class View:
    """As backseat.View. Calls take turns, and an action that waited behind a failed call is not
    sent."""

    def __init__(self, blocking: backseat.View) -> None:
        self.blocking = blocking
        self.options = blocking.options
        self._turn = asyncio.Lock()
        self._failures = 0

    observation = _on_view(_latest, keeps_turn=True)
    observe = _on_view(backseat.View.observe, keeps_turn=True)
    release = _on_view(backseat.View.release, keeps_turn=True)
    act = _on_view(backseat.View.act, acts=True)
    click = _on_view(backseat.View.click, acts=True)
    type = _on_view(backseat.View.type, acts=True)
    press = _on_view(backseat.View.press, acts=True)
    set_value = _on_view(backseat.View.set_value, acts=True)
    menu = _on_view(backseat.View.menu, acts=True)
    zoom = _on_view(backseat.View.zoom)
    find = _on_view(backseat.View.find)
    read = _on_view(backseat.View.read)
    wait_for = _on_view(backseat.View.wait_for)
    wait_for_text = _on_view(backseat.View.wait_for_text)
    wait_for_element = _on_view(backseat.View.wait_for_element)
    wait_until_quiet = _on_view(backseat.View.wait_until_quiet)
    ask_for_help = _on_view(backseat.View.ask_for_help)
    start_recording = _on_view(backseat.View.start_recording)
    frames = _streamed(backseat.View.frames)


class Desktop:
    """As backseat.Desktop. `blocking` is that, for the adapters in backseat.models."""

    def __init__(self, blocking: backseat.Desktop) -> None:
        self.blocking = blocking

    async def __aenter__(self: _Self) -> _Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await _run(self.blocking.close)

    @property
    def verifier(self) -> backseat.Verifier:
        return self.blocking.verifier

    window = _at_once(backseat.Desktop.window)
    display = _at_once(backseat.Desktop.display)
    wait_for_window = _making(View, backseat.Desktop.wait_for_window)
    launch = _making(View, backseat.Desktop.launch)
    session = _making(lambda opened: Session(opened), backseat.Desktop.session)
    events = _streamed(backseat.Desktop.events)
    journal = _streamed(backseat.Desktop.journal)
    fetch_recording = _streamed(backseat.Desktop.fetch_recording)
    call = _awaited(backseat.Desktop.call)
    info = _awaited(backseat.Desktop.info)
    windows = _awaited(backseat.Desktop.windows)
    apps = _awaited(backseat.Desktop.apps)
    quit = _awaited(backseat.Desktop.quit)
    restore = _awaited(backseat.Desktop.restore)
    read_clipboard = _awaited(backseat.Desktop.read_clipboard)
    write_clipboard = _awaited(backseat.Desktop.write_clipboard)
    act = _awaited(backseat.Desktop.act)
    result = _awaited(backseat.Desktop.result)
    cancel = _awaited(backseat.Desktop.cancel)
    stop = _awaited(backseat.Desktop.stop)
    resume = _awaited(backseat.Desktop.resume)
    ask_for_help = _awaited(backseat.Desktop.ask_for_help)
    asks = _awaited(backseat.Desktop.asks)
    answer = _awaited(backseat.Desktop.answer)
    store_secret = _awaited(backseat.Desktop.store_secret)
    delete_secret = _awaited(backseat.Desktop.delete_secret)
    secrets = _awaited(backseat.Desktop.secrets)
    files = _awaited(backseat.Desktop.files)
    put_file = _awaited(backseat.Desktop.put_file)
    fetch_file = _awaited(backseat.Desktop.fetch_file)
    delete_file = _awaited(backseat.Desktop.delete_file)
    reset = _awaited(backseat.Desktop.reset)
    export_run = _awaited(backseat.Desktop.export_run)
    recordings = _awaited(backseat.Desktop.recordings)
    stop_recording = _awaited(backseat.Desktop.stop_recording)
    delete_recording = _awaited(backseat.Desktop.delete_recording)


class Session(Desktop):
    def __init__(self, blocking: backseat.Session) -> None:
        super().__init__(blocking)
        self.opened = blocking.opened


connect = _function(backseat.connect, Desktop)
list_desktops = _function(backseat.list_desktops, lambda names: names)
