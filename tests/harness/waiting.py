"""Waiting on conditions."""

import contextlib
import select
import threading
import time

# Only a failing test waits this long, so it allows for a very busy machine.
PATIENCE = 60


def wait_until(condition, what=None, timeout=PATIENCE, longest_pause=0.1):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what or 'a condition'}")
        time.sleep(min(pause, longest_pause))
        pause = min(pause * 1.5, longest_pause)
    return value


def read_line(stream, who):
    """The one line that a process is about to write."""
    if not select.select([stream], [], [], PATIENCE)[0]:
        raise TimeoutError(f"{who} said nothing for {PATIENCE} s")
    if not (line := stream.readline()):
        raise EOFError(f"{who} has exited")
    return line.decode().strip()


@contextlib.contextmanager
def repeating(step, interval):
    """Calls `step` on a thread for as long as the block runs, and at least once."""
    done = threading.Event()

    def repeat():
        step()
        while not done.wait(interval):
            step()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
