"""How each headless compositor is started, and how a person's devices are played on it."""

import os
import re
import shutil
import sys
import time
from pathlib import Path

from gi.repository import Gio, GLib

from harness.waiting import PATIENCE, wait_until
from harness.wayland_wire import Wire

_US_KEYMAP = (
    b'xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };'
    b' xkb_compat { include "complete" }; xkb_symbols { include "pc+us" }; };\0'
)
_SHIFT = 42
_MODIFIER_MASKS = {_SHIFT: 1, 29: 4, 56: 8}


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def _now():
    return int(time.monotonic() * 1000)


def _telling_its_variables(desktop):
    """A program for the compositor to start, and a function that gives what that inherited."""
    told = desktop.folder / "variables"
    script = _write(desktop.folder / "tell", f"#!/bin/sh\nenv >{told}~ && mv {told}~ {told}\n")
    script.chmod(0o755)

    def read():
        desktop.await_compositor(told.exists)
        pairs = (line.partition("=")[::2] for line in told.read_text().splitlines())
        wanted = ("WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY", "SWAYSOCK")
        return {name: value for name, value in pairs if name in wanted}

    return script, read


class Sway:
    def __init__(self, desktop, scale):
        width, height = self._size = desktop.size
        script, read_variables = _telling_its_variables(desktop)
        config = _write(
            desktop.folder / "sway.conf",
            f"output * mode {width * scale:.0f}x{height * scale:.0f} scale {scale}\n"
            "focus_follows_mouse no\ndefault_floating_border none\nswaybg_command -\n"
            'for_window [title=".*"] floating enable\n'
            f'for_window [title="^The person"] resize set {width} {height}, move position 0 0\n'
            f"exec {script}\n",
        )
        # It refuses to run as root, and Xwayland lets in only a user who has a name, as 1 does.
        as_user = ["unshare", "--map-user=1", "--map-group=1"] if os.geteuid() == 0 else []
        env = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        desktop.start_compositor([*as_user, "sway", "-c", config], env)
        desktop.env |= read_variables() | {"XDG_CURRENT_DESKTOP": "sway"}
        self._wire = wire = Wire(desktop.socket)
        seat = wire.bind("wl_seat")
        pointers = wire.bind("zwlr_virtual_pointer_manager_v1")
        keyboards = wire.bind("zwp_virtual_keyboard_manager_v1")
        self._pointer, self._keyboard, self._modifiers = wire.new_id(), wire.new_id(), 0
        wire.send(pointers, 0, seat, self._pointer)
        wire.send(keyboards, 0, seat, self._keyboard)
        wire.send(self._keyboard, 0, 1, len(_US_KEYMAP), content=_US_KEYMAP)
        wire.sync()

    def move(self, x, y):
        self._point(1, _now(), x, y, *self._size)

    def button(self, code, down):
        self._point(2, _now(), code, down)

    def key(self, code, down):
        self._wire.send(self._keyboard, 1, _now(), code, down)
        if mask := _MODIFIER_MASKS.get(code):
            self._modifiers = self._modifiers | mask if down else self._modifiers & ~mask
            self._wire.send(self._keyboard, 2, self._modifiers, 0, 0, 0)
        self._wire.sync()

    def _point(self, opcode, *arguments):
        self._wire.send(self._pointer, opcode, *arguments)
        self._wire.send(self._pointer, 4)
        self._wire.sync()


class Kwin:
    def __init__(self, desktop, scale):
        width, height = desktop.size
        # The copy lacks the file's capability, which a container may not allow.
        program = shutil.copyfile(shutil.which("kwin_wayland"), desktop.folder / "kwin_wayland")
        Path(program).chmod(0o755)
        script, read_variables = _telling_its_variables(desktop)
        # It offers its fake input to a program that a desktop entry names.
        _write(
            desktop.home / ".config/menus/applications.menu",
            "<Menu><Name>All</Name><DefaultAppDirs/><Include><All/></Include></Menu>",
        )
        _write(
            desktop.home
            / ".local/share/applications/python{}.{}.desktop".format(*sys.version_info),
            "[Desktop Entry]\nType=Application\nName=Tests\nNoDisplay=true\n"
            f"Exec={Path(sys.executable).resolve()}\n"
            "X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input\n",
        )
        size = ["--width", width, "--height", height, "--scale", scale]
        desktop.start_compositor(
            [program, "--virtual", *size, "--no-lockscreen", "--xwayland", script]
        )
        desktop.env |= read_variables() | {"XDG_CURRENT_DESKTOP": "KDE"}
        self._wire = Wire(desktop.socket)
        self._input = self._wire.bind("org_kde_kwin_fake_input", 4)
        self._send(0, "tests", "to stand in for a person")

    def move(self, x, y):
        self._send(9, x * 256, y * 256)

    def button(self, code, down):
        self._send(2, code, down)

    def key(self, code, down):
        self._send(10, code, down)

    def _send(self, opcode, *arguments):
        self._wire.send(self._input, opcode, *arguments)
        self._wire.sync()


class Gnome:
    _REMOTE = "org.gnome.Mutter.RemoteDesktop"

    def __init__(self, desktop, scale):
        width, height = desktop.size
        address = desktop.env["DBUS_SESSION_BUS_ADDRESS"]
        _write(
            desktop.home / ".config/glib-2.0/settings/keyfile",
            "[org/gnome/desktop/interface]\nenable-animations=false\nenable-hot-corners=false\n"
            f"scaling-factor=uint32 {scale}\n[org/gnome/desktop/session]\nidle-delay=uint32 0\n"
            "[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n"
            # On a busy machine, a key's release comes late enough for it to repeat.
            "[org/gnome/desktop/peripherals/keyboard]\nrepeat=false\n",
        )
        monitor = ["--virtual-monitor", f"{width * scale}x{height * scale}"]
        # It needs a system bus, on which nothing need answer.
        env = {"DBUS_SYSTEM_BUS_ADDRESS": address, "GSETTINGS_BACKEND": "keyfile"}
        desktop.start_compositor(["gnome-shell", "--headless", "--wayland", *monitor], env)
        desktop.await_compositor(lambda: "GNOME Shell started" in desktop.compositor_log())
        desktop.env |= {
            "WAYLAND_DISPLAY": "wayland-0",
            "DISPLAY": re.search(r"public X11 display (:\d+)", desktop.compositor_log())[1],
            "XAUTHORITY": str(next((desktop.folder / "run").glob(".mutter-Xwaylandauth*"))),
            "XDG_CURRENT_DESKTOP": "GNOME",
        }
        flags = Gio.DBusConnectionFlags
        self._bus = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
        )
        shell = ("org.gnome.Shell", "/org/gnome/Shell", "org.freedesktop.DBus.Properties")
        overview = ("org.gnome.Shell", "OverviewActive")
        self._call(*shell, "Set", "ssv", *overview, GLib.Variant("b", False))
        wait_until(lambda: not self._call(*shell, "Get", "ss", *overview)[0], "the overview to end")
        path = "/" + self._REMOTE.replace(".", "/")
        (self._session,) = self._call(self._REMOTE, path, self._REMOTE, "CreateSession")
        self._play("Start")
        # Each device appears at its first use.
        self.key(_SHIFT, True)
        self.key(_SHIFT, False)
        self.move(width // 2, height // 2)

    def move(self, x, y):
        # Absolute moves are only for a screen cast.
        self._play("NotifyPointerMotionRelative", "dd", -1e5, -1e5)
        self._play("NotifyPointerMotionRelative", "dd", x, y)

    def button(self, code, down):
        self._play("NotifyPointerButton", "ib", code, down)

    def key(self, code, down):
        self._play("NotifyKeyboardKeycode", "ub", code, down)

    def _play(self, method, *arguments):
        self._call(self._REMOTE, self._session, f"{self._REMOTE}.Session", method, *arguments)

    def _call(self, name, path, interface, method, signature="", *arguments):
        values = GLib.Variant(f"({signature})", arguments)
        return self._bus.call_sync(
            name, path, interface, method, values, None, 0, PATIENCE * 1000
        ).unpack()


COMPOSITORS = {"sway": Sway, "kwin": Kwin, "gnome": Gnome}
