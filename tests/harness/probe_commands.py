"""How the probe of each toolkit is started, but for those in browsers."""

import os
import sys

from harness.paths import FIXTURES
from harness.processes import check

X11_TERMINALS = ("xterm", "kitty", "alacritty", "vte")
TERMINALS = (*X11_TERMINALS, "foot")
_PAD = "#00c8c8"
# Threads of the software renderer only cost time at these sizes.
_OPENGL = {"LP_NUM_THREADS": "0"}


def _python(name, *arguments):
    return [sys.executable, FIXTURES / f"probe_{name}.py", *arguments]


def _terminal(name, title, folder):
    program = _python("terminal", title, folder)
    if name == "xterm":
        options = ["-u8", "-T", title, "-b", 0, "-bg", _PAD, "-xrm", "*metaSendsEscape: true"]
        return ["xterm", *options, "-e", *program]
    if name == "kitty":
        settings = [f"background={_PAD}", "placement_strategy=top-left", "update_check_interval=0"]
        options = [f"--override={each}" for each in settings]
        return ["kitty", "-T", title, *options, *program, "from-zero"]
    if name == "foot":
        settings = [
            f"colors.background={_PAD[1:]}",
            "csd.color=ff404040",
            "csd.button-color=ffffffff",
            "pad=0x0",
            "scrollback.multiplier=1",
            "initial-window-size-pixels=600x400",
        ]
        return [
            "foot",
            "-T",
            title,
            *(f"--override={each}" for each in settings),
            *program,
            "cells",
        ]
    if name == "alacritty":
        colour = f"colors.primary.background='{_PAD}'"
        return ["alacritty", "-t", title, "-o", colour, "-e", *program, "cells"]
    return _python("vte", title, folder, *program, "cells")


def _wine(desktop, title, folder):
    """The first on a desktop takes long, since Wine sets up its drive C."""
    check("winegcc", "-o", folder / "probe", FIXTURES / "probe_wine.c", "-lgdi32", cwd=folder)
    # Without the overrides Wine would offer to download .NET and a browser engine.
    env = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
    # Debian's Wine reads here where in /tmp its socket goes. TMPDIR would crash that of Debian 13.
    note = desktop.home / ".wine/wineserver"
    if not note.exists():
        note.parent.mkdir(exist_ok=True)
        note.write_text(os.path.relpath(desktop.folder / "wine", "/tmp"))
        note.chmod(0o400)
    return ["wine", folder / "probe.exe.so", title, folder], env


def probe_command(desktop, toolkit, title, folder):
    """The command, and what it needs in its environment."""
    if toolkit in TERMINALS:
        return _terminal(toolkit, title, folder), _OPENGL
    if toolkit == "qt5":
        return _python("qt", title, folder, 5), {}
    if toolkit == "swing":
        quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
        return ["java", *quick, FIXTURES / "probe_swing.java", title, folder], {}
    if toolkit == "emacs":
        # Without bars from the start: taking them away would resize the window some time later.
        command = ["emacs", "-Q", "-D", "--load", FIXTURES / "probe_emacs.el", title, folder]
        return command, {"EMACS_INHIBIT_AUTOMATIC_NATIVE_COMPILATION": "1"}
    if toolkit == "wine":
        return _wine(desktop, title, folder)
    return _python(toolkit, title, folder), _OPENGL
