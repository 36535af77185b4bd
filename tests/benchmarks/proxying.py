"""What the Wayland proxy adds, on a headless sway."""

import os
import struct
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.bench import SIZE, Bench
from benchmarks.timing import Contender, race
from harness import BIN, Server, actions, apps, assert_completed, pb, picture, wait_until
from harness.processes import memory_mb
from harness.wayland import WaylandDesktop
from harness.wayland_wire import Wire

MOST_ADDED_MS = 1
MOST_MEMORY_MB = 10
MOST_TIMES_X11 = 1.5
FRAMES = {"a line of text": (600, 20), "1280×800": (1280, 800), "1920×1080": SIZE}
ROUNDS = 200
KEY_A = 30


class Window:
    """A window of a client that does nothing else."""

    def __init__(self, socket: Path) -> None:
        self.wire = wire = Wire(socket)
        compositor, shm, shell = (
            wire.bind("wl_compositor", 4),
            wire.bind("wl_shm"),
            wire.bind("xdg_wm_base"),
        )
        wire.send(wire.bind("wl_seat"), 1, keyboard := wire.new_id())
        wire.send(compositor, 0, surface := wire.new_id())
        wire.send(shell, 2, xdg := wire.new_id(), surface)
        wire.send(xdg, 1, wire.new_id())
        wire.send(surface, 6)
        wire.send(xdg, 4, *struct.unpack("I", wire.await_event(xdg, 0)))
        width, height = SIZE
        pixels = os.urandom(4 * width * height)
        wire.send(shm, 0, pool := wire.new_id(), len(pixels), content=pixels)
        wire.send(pool, 0, buffer := wire.new_id(), 0, width, height, 4 * width, 1)
        self.keyboard, self._surface, self._buffer = keyboard, surface, buffer
        self.commit(SIZE)

    def commit(self, changed: tuple[int, int]) -> None:
        """Returns once the compositor has it."""
        self.wire.send(self._surface, 1, self._buffer, 0, 0)
        self.wire.send(self._surface, 9, 0, 0, *changed)
        self.wire.send(self._surface, 6)
        self.wire.sync()


def time_window(desktop: WaylandDesktop, socket: Path) -> dict[str, float]:
    window = Window(socket)

    def await_key() -> None:
        window.wire.await_event(window.keyboard, 3)

    def press(_: None) -> None:
        desktop.devices.key(KEY_A, True)
        await_key()

    def release(_: None) -> None:
        desktop.devices.key(KEY_A, False)
        await_key()

    with closing(window.wire):
        times = {"A key": race(ROUNDS, Contender(press, release))[0].median_ms}
        # Out of sight, so that sway's own drawing is not timed.
        desktop.run("swaymsg", "move", "scratchpad")
        for name, size in FRAMES.items():
            frame = Contender(
                lambda _, size=size: window.commit(size), lambda _: None, lambda: time.sleep(1 / 60)
            )
            times[f"A frame that changes {name}"] = race(ROUNDS, frame)[0].median_ms
    return times


def added_times(desktop: WaylandDesktop) -> Iterator[tuple[str, float, float]]:
    keeper = desktop.spawn([BIN / "backseat", "run", "--session", "--", "sleep", "3600"])
    (proxy,) = wait_until(desktop.proxies, "the proxy")
    direct = time_window(desktop, desktop.socket)
    proxied = time_window(desktop, Path(f"{desktop.socket}-backseat-{proxy}"))
    desktop.end(keeper)
    wait_until(lambda: not desktop.proxies(), "the proxy to end")
    return ((name, direct[name], proxied[name]) for name in direct)


def paging(client: Any, app: Any) -> Contender:
    """A picture of an editor after each jump to the other end of its text."""
    assert_completed(
        client.act(client.observe(app), actions.resize_window(1600, 900), allow_content_change=True)
    )
    keys, last = ["ctrl+Home", "ctrl+End"], [b""]

    def turn() -> None:
        keys.append(keys.pop(0))
        client.act(
            client.observe(app),
            actions.key(keys[0]),
            refresh={"skip": True},
            allow_content_change=True,
        )
        time.sleep(0.5)

    def look(_: None) -> Any:
        request = pb.ObserveRequest(
            window={"id": app.id}, mode=pb.OBSERVE_MODE_PIXELS, image={"max_edge": 1600}
        )
        return client.stub.Observe(request).observation

    def check(seen: Any) -> int:
        assert picture(seen).size == (1600, 900)
        assert seen.image.data != last[0]
        last[0] = seen.image.data
        return len(last[0])

    return Contender(look, check, turn)


def report(bench: Bench) -> list[str]:
    """Prints its figures, and returns what was missed."""
    misses = []
    with WaylandDesktop(size=SIZE) as desktop, Server(desktop) as server:
        print("\n| On sway | Without the proxy | With it |\n|---|---|---|")
        for name, direct, proxied in added_times(desktop):
            print(f"| {name} | {direct:.2f} ms | {proxied:.2f} ms |")
            if proxied - direct >= MOST_ADDED_MS:
                misses.append(f"{name}: the proxy adds {MOST_ADDED_MS} ms or more")

        text = desktop.home / "text"
        text.write_text(
            "".join(f"{n} " + "The quick brown fox jumps. " * (n % 7) + "\n" for n in range(900))
        )
        with apps.mousepad(bench.desktop, text) as old, apps.mousepad(desktop, text) as new:
            on_x11, on_wayland = race(
                bench.rounds, paging(bench.client, old), paging(server.client(), new)
            )
            (proxy,) = desktop.proxies()
            shared = memory_mb(proxy, "Pss_Shmem")
            own = memory_mb(proxy) - shared
        print(
            f"\nA changed window as PNG: {on_wayland.median_ms:.1f} ms,"
            f" and {on_x11.median_ms:.1f} ms on X11."
        )
        print(f"The proxy has {own:.1f} MB PSS, and {shared:.1f} MB as its share of the buffers.")
    if on_wayland.median_ms > MOST_TIMES_X11 * on_x11.median_ms:
        misses.append(f"a changed window: over {MOST_TIMES_X11} times X11's time")
    if own >= MOST_MEMORY_MB:
        misses.append(f"the proxy: {MOST_MEMORY_MB} MB or more")
    return misses
