"""Ends a blocking call from another thread, as Ctrl-C does in the main one."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar


class Interrupted(BaseException):
    pass


class Interrupt:
    """Raises Interrupted, once, in the thread whose CURRENT it is."""

    def __init__(self) -> None:
        self._pending = threading.Event()
        self._cancel: Callable[[], object] = lambda: None
        self._lock = threading.Lock()

    def send(self) -> None:
        with self._lock:
            self._pending.set()
            self._cancel()

    def check(self, seconds: float = 0) -> None:
        if self._pending.wait(seconds):
            self._pending.clear()
            raise Interrupted

    @contextlib.contextmanager
    def cancelling(self, cancel: Callable[[], object]) -> Iterator[None]:
        """`cancel` makes the block end early. It is called afterwards in any case."""
        try:
            with self._lock:
                self._cancel = cancel
                self.check()
            yield
        finally:
            with self._lock:
                self._cancel = lambda: None
                cancel()
                self.check()


CURRENT: ContextVar[Interrupt] = ContextVar("backseat_interrupt")


def current() -> Interrupt:
    return CURRENT.get(None) or Interrupt()


def sleep(seconds: float) -> None:
    current().check(seconds)
