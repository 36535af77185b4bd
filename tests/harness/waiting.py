"""Waiting on conditions."""

import select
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
