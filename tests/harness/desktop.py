"""A private X desktop that shares nothing with the one the tests were started from."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import Xlib.display
import Xlib.error
from Xlib import X
from Xlib.protocol.event import ClientMessage

from harness.paths import FIXTURES, SANITIZER_OPTIONS
from harness.person import Person
from harness.processes import end_group
from harness.waiting import PATIENCE, read_line, wait_until

WINDOW_MANAGERS = {
    "openbox": ["openbox", "--sm-disable"],
    "xfwm4": ["xfwm4", "--sm-client-disable", "--compositor=on", "--vblank=off"],
    "i3": ["i3", "-c", FIXTURES / "i3_floating.conf"],
    "i3-tiling": ["i3", "-c", FIXTURES / "i3_tiling.conf"],
}


class Desktop:
    """An X server, a window manager (or None), a session bus and a home of their own.

    With xorg=True the server is a real Xorg with two outputs of `size`, side by side.
    `env` is what programs on it get, `x` a python-xlib connection, `home` its HOME.
    """

    def __init__(self, window_manager="openbox", size=(1920, 1080), xorg=False, x_flags=()):
        self.size = size
        # Not under pytest's folder, whose paths are too long for sockets.
        self.folder = Path(tempfile.mkdtemp(prefix="backseat-"))
        self.home = self.folder / "home"
        self.env = self._make_environment()
        self.x = None
        # The first that was made on it.
        self.server = None
        self._processes = []
        try:
            self._start(window_manager, xorg, x_flags)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        if self.x:
            with contextlib.suppress(Xlib.error.ConnectionClosedError):
                self.x.close()
        # The X server is the first, and removes its socket only if it is asked to stop.
        for process in reversed(self._processes):
            end_group(process, grace=5 if process is self._processes[0] else 0)
        shutil.rmtree(self.folder, ignore_errors=True)

    def spawn(self, command, env=None, **options):
        """Starts a program that ends with the desktop at the latest; takes Popen's options."""
        options.setdefault("stdin", subprocess.DEVNULL)
        if threading.current_thread() is threading.main_thread():
            # Leaves nothing behind even if the tests are killed.
            command = ["setpriv", "--pdeathsig", "TERM", *command]
        process = subprocess.Popen(
            [str(word) for word in command],
            env=self.env | (env or {}),
            cwd=self.home,
            start_new_session=True,
            **options,
        )
        self._processes.append(process)
        return process

    def end(self, process):
        """Kills a spawned program with its children."""
        end_group(process)
        if process in self._processes:
            self._processes.remove(process)

    def run(self, *command):
        """Runs a program to a successful end and returns its output."""
        return subprocess.check_output(
            [str(word) for word in command], env=self.env, text=True, timeout=PATIENCE
        )

    def restart_x(self):
        """Kills Xvfb, and starts a bare one on the same display."""
        self.end(self.x_server)
        self._start_x(False, [self.display])
        self._processes.insert(0, self._processes.pop())

    def person(self):
        return Person(self)

    def app_command(self, command):
        """How an App is started here."""
        return command

    def find_windows(self, title):
        """The ids of the mapped windows whose title holds `title`, oldest first."""
        found = []
        for window_id in self.root_property("_NET_CLIENT_LIST"):
            window = self.x.create_resource_object("window", window_id)
            try:
                name = window.get_full_property(self.x.get_atom("_NET_WM_NAME"), X.AnyPropertyType)
                text = name.value.decode(errors="replace") if name else window.get_wm_name() or ""
                if title in text and window.get_attributes().map_state == X.IsViewable:
                    found.append(window_id)
            except Xlib.error.BadWindow:
                continue
        return found

    def has_window(self, window_id):
        return window_id in self.root_property("_NET_CLIENT_LIST")

    def root_property(self, name):
        found = self.x.screen().root.get_full_property(self.x.get_atom(name), X.AnyPropertyType)
        return list(found.value) if found else []

    def ask_window_manager(self, window_id, kind, *data):
        """Sends it a message. A string in `data` stands for its atom."""
        words = [self.x.get_atom(word) if isinstance(word, str) else word for word in data]
        message = ClientMessage(
            window=window_id, client_type=self.x.get_atom(kind), data=(32, (words + [0] * 5)[:5])
        )
        self.x.screen().root.send_event(message, event_mask=X.SubstructureRedirectMask)
        self.x.sync()

    def _make_environment(self):
        folders = {
            "HOME": self.home,
            "XDG_CACHE_HOME": self.home / ".cache",
            "XDG_CONFIG_HOME": self.home / ".config",
            "XDG_DATA_HOME": self.home / ".local/share",
            "XDG_STATE_HOME": self.home / ".local/state",
            "XDG_RUNTIME_DIR": self.folder / "run",
        }
        for folder in folders.values():
            folder.mkdir(mode=0o700, parents=True)
        return {
            **{
                name: os.environ[name]
                for name in ("GRPC_POLL_STRATEGY", "PATH", "SPDLOG_LEVEL")
                if name in os.environ
            },
            **SANITIZER_OPTIONS,
            **{name: str(folder) for name, folder in folders.items()},
            "LANG": "C.UTF-8",
            "GIO_USE_VFS": "local",
            "GSETTINGS_BACKEND": "memory",
        }

    def _start(self, window_manager, xorg, x_flags):
        self._start_x(xorg, x_flags)
        self._start_bus()
        if window_manager:
            self._start_window_manager(window_manager)

    def _start_x(self, xorg, flags):
        width, height = self.size
        if xorg:
            shutil.copy(FIXTURES / "xorg_dummy.conf", self.home)
            # The wrapper on the PATH would insist on a console.
            command = ["/usr/lib/xorg/Xorg", "-config", self.home / "xorg_dummy.conf"]
            command += ["-logfile", self.folder / "xorg.log", "-novtswitch", "-sharevts"]
        else:
            command = ["Xvfb", "-screen", "0", f"{width}x{height}x24"]
        command += ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", *flags]
        self.x_server = self.spawn(command, stdout=subprocess.PIPE)
        self.display = self.env["DISPLAY"] = ":" + read_line(self.x_server.stdout, "the X server")
        self.x = Xlib.display.Display(self.display)
        if xorg:
            timings = [width] * 4 + [height] * 4
            self.run("xrandr", "--newmode", "test", width * height * 60 / 1e6, *timings)
            for index in (0, 1):
                output, place = f"DUMMY{index}", f"{index * width}x0"
                self.run("xrandr", "--addmode", output, "test")
                self.run("xrandr", "--output", output, "--mode", "test", "--pos", place)

    def _start_bus(self):
        address = f"--address=unix:path={self.folder}/run/bus"
        self.bus = self.spawn(
            ["dbus-daemon", "--session", "--nofork", "--nosyslog", "--print-address", address],
            stdout=subprocess.PIPE,
        )
        self.env["DBUS_SESSION_BUS_ADDRESS"] = read_line(self.bus.stdout, "the session bus")

    def _start_window_manager(self, name):
        self.window_manager = self.spawn(WINDOW_MANAGERS[name])
        wait_until(lambda: self.root_property("_NET_SUPPORTING_WM_CHECK"), name)
        # A window manager announces itself before it is ready, and can lose an early request.
        probe = self.x.screen().root.create_window(0, 0, 50, 50, 0, X.CopyFromParent)

        def is_managed():
            probe.map()
            return probe.id in self.root_property("_NET_CLIENT_LIST")

        wait_until(is_managed, f"{name} to manage a window")
        probe.destroy()
        wait_until(lambda: not self.root_property("_NET_CLIENT_LIST"), "an empty desktop")
